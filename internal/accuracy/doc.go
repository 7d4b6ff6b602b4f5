// Package accuracy lists the functions of package elementary beside their
// references, draws seeded arguments for them, and measures their errors in
// units in the last place. The tests and the ulp command share it.
package accuracy
