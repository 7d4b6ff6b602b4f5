package compile

import (
	"os"
	"path/filepath"
)

// CacheRoot gives the folder of all that Gander keeps on disk, or "" if there is to be none.
func CacheRoot() string {
	switch root := os.Getenv("GANDER_CACHE"); root {
	case "off":
		return ""
	case "":
		base, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		return filepath.Join(base, "gander")
	default:
		return root
	}
}
