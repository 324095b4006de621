"""A long straight run of arithmetic, for tests and benchmarks of what stays one kernel.

This file imports nothing of gpuarr's, so a benchmark can load it beside any release.
"""

from __future__ import annotations

from typing import Any


def equation_of_state(xp: Any, t: Any, s: Any, p: Any) -> Any:
    """400 operations, 100 constants and 100 named temporaries, all of which the result needs.

    It has the build of a fitted equation of state, but the constants are arbitrary. For `t`, `s`
    and `p` between 0 and 1, every temporary is of order 1.
    """
    v00 = 1.238 * p - t * p + s
    v01 = 0.329 + s * (v00 - t * p)
    v02 = v01 * s + v00 * t * 0.7494
    v03 = 1.3889 * (v02 - v00) + t * s
    v04 = xp.exp(0.4572 * v03) * p - v01
    v05 = v04 * t + v01 * s * 0.8386
    v06 = (v05 + 0.7817 * p) * s - v00
    v07 = 1.1413 + s * (v06 - p * v01)
    v08 = (v07 + 1.0015 * t) * p - v06
    v09 = v08 / (0.9679 + v05 * v05) - t
    v10 = 0.7988 * (v09 - v08) + p * t
    v11 = (0.8539 - v10) * p + v00 * t
    v12 = 0.3021 * (v11 - v08) + s * p
    v13 = (1.0798 - v12) * s + v04 * p
    v14 = xp.where(v13 > v10, v13, v10) * 1.4193 - t
    v15 = 0.4082 + p * (v14 - t * v03)
    v16 = 0.6492 + s * (v15 - t * v13)
    v17 = 0.5177 * (v16 - v09) + s * t
    v18 = (v17 + 1.1427 * p) * s - v10
    v19 = xp.where(v18 > v08, v18, v08) * 0.9454 - p
    v20 = 0.8472 * (v19 - v11) + s * p
    v21 = (v20 + 0.4904 * t) * s - v11
    v22 = 0.5902 * v21 - v20 * v10 + p
    v23 = v22 * p + v17 * s * 1.1578
    v24 = xp.sqrt(0.4634 + v23 * v23) - v15
    v25 = 0.7035 * (v24 - v17) + t * p
    v26 = v25 * p + v22 * s * 0.4695
    v27 = (0.523 - v26) * t + v24 * s
    v28 = 0.751 + s * (v27 - t * v19)
    v29 = v28 / (1.0688 + v24 * v24) - p
    v30 = 0.9553 * v29 - v18 * v23 + s
    v31 = v30 * p + v19 * t * 0.3849
    v32 = 0.7785 * (v31 - v25) + p * s
    v33 = 0.4759 * (v32 - v29) + t * s
    v34 = xp.where(v33 > v28, v33, v28) * 0.8286 - s
    v35 = (v34 + 1.0997 * s) * t - v29
    v36 = (1.0358 - v35) * p + v28 * t
    v37 = 0.8951 * (v36 - v29) + p * t
    v38 = 1.0978 + s * (v37 - t * v26)
    v39 = v38 / (1.374 + v27 * v27) - s
    v40 = (v39 + 0.5106 * p) * s - v35
    v41 = 1.2672 * v40 - v30 * v35 + t
    v42 = 1.5608 + t * (v41 - s * v37)
    v43 = (0.559 - v42) * t + v36 * s
    v44 = xp.sin(1.5784 * v43) * s + v39
    v45 = 1.523 * v44 - v39 * v37 + p
    v46 = 0.3265 + t * (v45 - p * v37)
    v47 = 1.2479 + s * (v46 - t * v35)
    v48 = 0.9412 + s * (v47 - p * v38)
    v49 = xp.sqrt(1.5804 + v48 * v48) - v42
    v50 = 0.4642 + p * (v49 - s * v41)
    v51 = v50 * s + v47 * p * 1.0038
    v52 = (v51 + 0.48 * p) * t - v44
    v53 = (1.0962 - v52) * s + v44 * t
    v54 = xp.exp(0.5073 * v53) * t - v45
    v55 = (v54 + 0.9435 * p) * t - v49
    v56 = v55 * s + v51 * t * 1.4831
    v57 = (0.4549 - v56) * s + v54 * t
    v58 = v57 * t + v52 * s * 0.661
    v59 = xp.sin(1.3859 * v58) * t + v50
    v60 = 0.5663 + t * (v59 - s * v49)
    v61 = 1.0089 + p * (v60 - t * v59)
    v62 = (1.2862 - v61) * p + v55 * s
    v63 = 0.447 * (v62 - v57) + p * s
    v64 = xp.sin(1.5933 * v63) * t + v62
    v65 = 0.7672 * v64 - v53 * v63 + p
    v66 = (0.9405 - v65) * p + v57 * t
    v67 = 1.3378 + s * (v66 - p * v61)
    v68 = (0.9007 - v67) * s + v60 * t
    v69 = xp.exp(0.4238 * v68) * p - v63
    v70 = 0.5755 * (v69 - v62) + s * p
    v71 = 0.7154 + t * (v70 - s * v65)
    v72 = 0.5081 * (v71 - v70) + t * s
    v73 = 0.6304 + p * (v72 - s * v62)
    v74 = xp.sqrt(0.5471 + v73 * v73) - v69
    v75 = 0.3782 * v74 - v72 * v65 + t
    v76 = 0.4223 + p * (v75 - s * v67)
    v77 = (1.4999 - v76) * t + v73 * s
    v78 = (0.4686 - v77) * s + v73 * t
    v79 = v78 / (1.4659 + v71 * v71) - p
    v80 = 0.3566 * (v79 - v78) + t * p
    v81 = 0.7144 * (v80 - v73) + s * p
    v82 = 1.045 * v81 - v77 * v74 + s
    v83 = 0.7701 * (v82 - v81) + t * s
    v84 = xp.sqrt(0.9039 + v83 * v83) - v77
    v85 = (0.4929 - v84) * t + v83 * p
    v86 = (0.54 - v85) * t + v80 * p
    v87 = 1.2291 + t * (v86 - s * v78)
    v88 = (v87 + 0.3284 * p) * s - v81
    v89 = v88 / (0.8531 + v87 * v87) - s
    v90 = (v89 + 0.9686 * t) * s - v85
    v91 = v90 * p + v86 * s * 0.3522
    v92 = (v91 + 1.003 * s) * t - v84
    v93 = 0.9833 * v92 - v89 * v89 + s
    v94 = xp.where(v93 > v84, v93, v84) * 0.8883 - s
    v95 = v94 * p + v85 * t * 1.015
    v96 = 0.666 * (v95 - v94) + s * p
    v97 = v96 * s + v92 * p * 1.1266
    v98 = (0.6353 - v97) * s + v94 * p
    v99 = v98 / (1.1987 + v93 * v93) - p
    return v99
