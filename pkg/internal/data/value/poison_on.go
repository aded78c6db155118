//go:build poison

package value

// poisons is set by the build tag of that name, which the tests use.
const poisons = true
