package termtext

import "strconv"

// Number writes a count with commas between its thousands.
func Number[N int | int64](count N) string {
	digits := strconv.FormatInt(int64(count), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count returns "1 event" or "1,200 events".
func Count[N int | int64](count N, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return Number(count) + " " + noun
}
