package lib

// This file is embedded, but is no part of a binary that only imports the package.
func Double() {}
