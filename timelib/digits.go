package timelib

import "strconv"

// digitPairs holds 00 to 99.
const digitPairs = "00010203040506070809101112131415161718192021222324" +
	"25262728293031323334353637383940414243444546474849" +
	"50515253545556575859606162636465666768697071727374" +
	"75767778798081828384858687888990919293949596979899"

func appendTwoDigits(dst []byte, n int) []byte {
	return append(dst, digitPairs[2*n:2*n+2]...)
}

// appendPadded appends n with leading zeros up to width digits.
func appendPadded(dst []byte, n, width int) []byte {
	if n < 0 {
		dst, n = append(dst, '-'), -n
	}
	switch {
	case width == 2 && n < 100:
		return appendTwoDigits(dst, n)
	case width == 4 && n < 10000:
		return appendTwoDigits(appendTwoDigits(dst, n/100), n%100)
	}
	for ; width > 1 && n < powersOfTen[width-1]; width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, int64(n), 10)
}
