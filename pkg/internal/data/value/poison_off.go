//go:build !poison

package value

const poisons = false
