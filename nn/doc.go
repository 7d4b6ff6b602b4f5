// Package nn has the operations of neural networks that work along an axis or on each element: softmax
// and its kin, norms, activations and cross-entropy, each with its gradient.
//
// A row is the elements along the given axis, which counts from the last if it is negative. Inputs are
// expressions, and are computed inside the operation's kernel. Small floats are computed as float32 and
// rounded once. Results have the same bits on every device, and errors travel with them as in package array.
//
// The gradient of F is FGrad. It takes the inputs of F, not its result, and dy: the gradient of a loss
// with respect to that result, to whose shape dy is broadcast. It gives the loss's gradient with respect
// to the inputs.
package nn
