// Package gandertest tests that a kernel or an array computation gives the same answer on every device
// of the machine as it does in plain Go.
//
//	func TestSaxpy(t *testing.T) {
//		x, y := []float32{1, 2, 3}, []float32{10, 20, 30}
//		gandertest.Launch(t, gander.Range(3), saxpy, float32(2), x, y)
//	}
//
// A device must give the same bits, panics and printed lines as the device "go", except that any NaN
// equals any NaN. The first difference is shown with its index, both values and their bits, and with
// the two lines of a data race if there is one. The command "gander reduce" shrinks such a failure.
//
// Some differences are within Gander's rules, and are only logged:
//
//   - The device "go" calls Go's own math.Exp and its kin, and on arm64 and with GOAMD64=v3 it fuses a*b+c.
//     Then the device must give the very bits that Gander's interpreter does.
//   - After //gander:fastmath, atomic sums of floats and products on tensor cores, a float may be off by
//     half its digits: 2⁻¹² of the largest in its array for float32. [Tolerance] sets another bound.
//
// GANDER_TEST_DEVICES=cuda,cpu compares only those devices, and makes an absent one a failure.
package gandertest
