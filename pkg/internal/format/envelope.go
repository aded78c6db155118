package format

import "io"

// Envelope is the text around the records of a format that needs no more than that.
type Envelope struct {
	Head, Tail string
	// Lead is the number of bytes that the encoder puts before every record to
	// part it from the one before. The first record is written without them.
	Lead int
	// LastEnd goes between the last record, if there is one, and Tail.
	LastEnd string
}

// Open begins an output in the envelope.
func (e Envelope) Open(w io.Writer) Sink { return &envelopeSink{Envelope: e, w: w} }

type envelopeSink struct {
	Envelope
	w     io.Writer
	begun bool
}

func (s *envelopeSink) Write(block []byte) error {
	if !s.begun {
		s.begun = true
		block = block[s.Lead:]
		if err := s.writeText(s.Head); err != nil {
			return err
		}
	}
	_, err := s.w.Write(block)
	return err
}

func (s *envelopeSink) Close(complete bool) error {
	switch {
	case s.begun:
		return s.writeText(s.LastEnd + s.Tail)
	case complete:
		return s.writeText(s.Head + s.Tail)
	}
	return nil
}

func (s *envelopeSink) HoldsBack() string { return "" }

func (s *envelopeSink) writeText(text string) error {
	if text == "" {
		return nil
	}
	_, err := io.WriteString(s.w, text)
	return err
}
