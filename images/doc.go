// Package images converts between arrays and the images of package image.
//
// An image is an array of the shape height × width × channels, or height × width if it is grey, and the corner
// Bounds().Min is at the coordinates 0, 0. A sample of type uint8 runs from 0 to 255, a uint16 to 65535, and
// a float from 0 to 1. As in package image, samples are taken as they are stored, with no colour management.
package images
