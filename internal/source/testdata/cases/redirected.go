package cases

//line grammar/rules.y:100
func generated() int { return 20 }

func init() {
	add(generated, "generated { return 20 }")
//line other.y:7
	add(func() int { return 21 }, "init.func1 { return 21 }")
}
