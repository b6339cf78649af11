package stream

// A worker writes to dozens of small objects for each event, some of them goja's. Go puts objects of one
// size side by side, and workers often start on the same processor, so those of two workers come to share
// lines of the cache. Where cores are far apart, that nearly doubles the time of a short event.

const (
	cacheLine = 128 // the longest in common use
	// largestPacked is the size from which Go's objects have their lines to themselves.
	largestPacked = 512
	// longJob is the size of a job that is unlikely to be the only one of its run.
	longJob = 32 << 10
)

// keepApart puts a line's worth of padding between the small objects that have been made and those that are made next.
// Go packs objects with pointers and those without separately. The padding need not be kept: a worker's objects are made
// before it is collected, and whatever takes its place is short-lived. It is returned only so that it goes on the heap.
func keepApart() (plain [][]byte, pointers [][]*byte) {
	const word = 8
	for size := word; size < largestPacked; size += word {
		for filled := 0; filled < cacheLine; filled += size {
			plain, pointers = append(plain, make([]byte, size)), append(pointers, make([]*byte, size/word))
		}
	}
	return plain, pointers
}
