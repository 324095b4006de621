// On a CPU, sin and its relatives have a form that vectorises but is wrong for a few hard
// arguments. With `fast`, that form is used and `out.is_hard` says whether the result is void.
#pragma once

#define TWO_SPEED(function, x) \
    (fast ? (out.is_hard |= function##_is_hard(x), function##_fast(x)) : function(x))

// A rejection method's fast form makes only its first attempts, and so may give REJECTED.
#define RETRIED(type, value, function, arguments)                             \
    const type value = fast ? function##_fast arguments : function arguments; \
    out.is_hard |= value == REJECTED;
