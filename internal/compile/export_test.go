package compile

// SetStateBudget changes how much the compiler takes in before it starts afresh.
func SetStateBudget(instructions int) {
	running.Lock()
	defer running.Unlock()
	running.budget = instructions
}
