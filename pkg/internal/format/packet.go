package format

import "iter"

// A packet is a tag, a length and a body. It is how an Encoder passes more than
// output text to its Sink. The length takes seven bits a byte, so that packets
// of text are valid UTF-8.
const packetHeader = 1 + 5

// BeginPacket appends the header of a packet, whose body is to be appended next.
func BeginPacket(dst []byte, tag byte) []byte { return append(dst, tag, 0, 0, 0, 0, 0) }

// EndPacket ends the packet that begins at dst[start].
func EndPacket(dst []byte, start int) []byte {
	length := len(dst) - start - packetHeader
	for i := start + 1; length > 0; i++ {
		dst[i] = byte(length & 0x7f)
		length >>= 7
	}
	return dst
}

// Packets yields the tag and body of each packet in text.
func Packets(text string) iter.Seq2[byte, string] {
	return func(yield func(byte, string) bool) {
		for text != "" {
			length := int(text[1]) | int(text[2])<<7 | int(text[3])<<14 | int(text[4])<<21 | int(text[5])<<28
			end := packetHeader + length
			if !yield(text[0], text[packetHeader:end]) {
				return
			}
			text = text[end:]
		}
	}
}
