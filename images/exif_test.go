package images

import "testing"

const littleExif = "II*\x00\x08\x00\x00\x00\x02\x00" + "\x00\x01\x03\x00\x01\x00\x00\x00\x02\x00\x00\x00" + "\x12\x01\x03\x00\x01\x00\x00\x00\x06\x00\x00\x00"

var orientations = map[string]int{
	"\xff\xd8\xff\xe1\x00\x2aExif\x00\x00" + littleExif:                                                                    6,
	"\xff\xd8\xff\xe1\x00\x08http:/\xff\xff\xff\xe1\x00\x2aExif\x00\x00" + littleExif:                                      6, // after XMP and fill bytes
	"\xff\xd8\xff\xda\x00\x02\xff\xe1\x00\x2aExif\x00\x00" + littleExif:                                                    1, // among the pixels
	"\xff\xd8\xff\xe1\x00\x2aExif\x00\x00" + littleExif[:30]:                                                               1,
	"\xff\xd8\xff\xe1\x00\x2aExif\x00\x00II*\x00\xff\xff\xff\xff":                                                          1,
	"\x89PNG\r\n\x1a\n\x00\x00\x00\x16eXIfMM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x04\x00\x00\x00\x01\x00\x00\x00\x08": 8,
	"\x89PNG\r\n\x1a\n\x00\x00\x00\x16eXIfMM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x09\x00\x00": 1,
}

func TestOrientation(t *testing.T) {
	for file, want := range orientations {
		if got := orientation([]byte(file)); got != want {
			t.Errorf("%q has the orientation %d, want %d", file, got, want)
		}
	}
}

func FuzzOrientation(f *testing.F) {
	for file := range orientations {
		f.Add([]byte(file))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if o := orientation(file); o < 1 || o > 8 {
			t.Errorf("the orientation is %d", o)
		}
	})
}
