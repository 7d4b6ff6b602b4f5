// Package arraytext prints arrays as NumPy does. In come a shape and those elements that are shown;
// out comes text. [Words] gives the elements one width, and [Arrange] puts them in lines and brackets.
package arraytext
