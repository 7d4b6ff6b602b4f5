package devicetest

import "testing"

// TestPicks indexes small arrays of slices and pointers, which the compiler turns into choices.
func TestPicks(t *testing.T) {
	xs := span(0, 12)
	agree(t, "slices", xs, func(x int) int {
		a, b := [3]int{1, 2, 3}, [2]int{40, 50}
		rows := [3][]int{a[:], b[:], a[1:]}
		rows[x%3][x%2] += 100
		return a[0] + 2*a[1] + 3*a[2] + b[1] + 1000*len(rows[(x+1)%3])
	})
	agree(t, "from an offset, among other fields", xs, func(x int) int {
		a, b, c := 1, 20, 300
		s := struct {
			before *int
			among  [3]*int
			after  int64
		}{&c, [3]*int{&a, &b, &c}, 7}
		i := x%3 - 1
		*s.among[i+1] += 5
		return a + b + *s.before + int(s.after)
	})
	agree(t, "records that change in a loop", xs, func(x int) (sum int) {
		type record struct {
			small uint8
			p     *int
			f     float32
		}
		a, b := 3, 5
		records := [2]record{{1, &a, 0.5}, {2, &b, 1.5}}
		for k := range x {
			r := records[k&1]
			sum = 3*sum + int(r.small)**r.p + int(2*r.f)
			records[0].small, records[1].p = uint8(200+20*k), records[0].p
		}
		return sum
	})
	agree(t, "written at a computed index", xs, func(x int) int {
		a, b := 1, 2
		ps := [2]*int{&a, &a}
		ps[x&1] = &b
		return 10**ps[x>>1&1] + *ps[0]
	})
}
