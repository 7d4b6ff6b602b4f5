package num_test

import (
	"fmt"

	"github.com/gander-gpu/gander/num"
)

func ExampleFloat16() {
	tenth := num.Convert[num.Float16](0.1)
	fmt.Println(tenth, tenth.Float64(), tenth.Mul(tenth))
	fmt.Printf("%#04x\n", tenth.Bits())
	// Output:
	// 0.1 0.0999755859375 0.009995
	// 0x2e66
}

func ExampleConvert() {
	fmt.Println(num.Convert[num.Float8E5M2](1e6), num.Convert[num.Float8E4M3FN](1e6))
	fmt.Println(num.Convert[int](num.Convert[num.BFloat16](1001)))
	// Output:
	// +Inf NaN
	// 1000
}

func ExampleSaturate() {
	fmt.Println(num.Saturate[num.Float8E4M3FN](1e6).Float32(), num.Saturate[uint8](-3.5), num.Saturate[int8](300))
	// Output: 448 0 127
}

func ExampleParse() {
	fmt.Println(num.Parse[num.BFloat16]("3.14159"))
	fmt.Println(num.Parse[num.Float16]("1e5"))
	// Output:
	// 3.14 <nil>
	// +Inf parsing "1e5" as num.Float16: value out of range
}

func midpoint[T num.Real](a, b T) T { return num.Div(num.Add(a, b), num.Convert[T](2)) }

func ExampleReal() {
	one, four := num.Convert[num.Float8E4M3](1), num.Convert[num.Float8E4M3](4)
	fmt.Println(midpoint(1, 4), midpoint(1.0, 4.0), midpoint(one, four))
	// Output: 2 2.5 2.5
}
