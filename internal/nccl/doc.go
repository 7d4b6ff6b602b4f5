// Package nccl calls NVIDIA's library for communication between GPUs. Addresses and streams are CUDA's, and
// but for Load, NewID and Close the caller must be on a locked thread, with its card's context bound.
package nccl
