package lower

import "go/types"

// global is what is known of a package-level variable.
type global struct{}

// global reads a package-level variable.
func (f *function) global(v *types.Var) operand {
	f.refuse("cannot use %s, a variable of the host; pass it as an argument", v.Name())
	return operand{}
}
