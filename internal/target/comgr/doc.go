// Package comgr turns the text of package llvm into AMD code objects, through ROCm's code object
// manager, and reads what they use. It needs that library, of major version 2 or 3, and no card.
package comgr
