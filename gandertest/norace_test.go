//go:build !race

package gandertest_test

const raceDetector = false
