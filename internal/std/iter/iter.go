package iter

// Seq calls yield with each of its values until yield returns false.
type Seq[V any] func(yield func(V) bool)

// Seq2 calls yield with each of its pairs until yield returns false.
type Seq2[K, V any] func(yield func(K, V) bool)
