// Calls a user's function, so that its errors show before any array depends on it.
//
// RESULT  its result's type
// CALL    the call, with arguments read from `data`

__kernel void trial(__global uchar *data) { *(__global RESULT *)data = CALL; }
