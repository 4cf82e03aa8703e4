// Package letterbox carries HTTP requests as files in a folder, for clients in a sandbox that
// refuses sockets but lets them write there.
//
// A client writes NAME.request. The server claims it by removing it, so a request is served at
// most once, and writes NAME.response. It holds a lock on the request meanwhile, by which the client
// tells a slow server from a dead one. The server trusts nothing in the folder: it follows no link
// out of it, overwrites no file and reads a bounded amount.
package letterbox

const (
	requestSuffix  = ".request"
	responseSuffix = ".response"
	// draftSuffix marks a file that is still being written.
	draftSuffix = ".draft"
)
