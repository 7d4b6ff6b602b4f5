package cases

func forwards() {}
