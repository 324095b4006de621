! Has gpuarr take square roots and multiply, and compares with Fortran's own results.
program main
  use, intrinsic :: iso_c_binding, only: c_bool, c_double, c_float, c_int64_t
  implicit none

  ! start.c and routines.py define these. Each returns whether it succeeded.
  interface
    logical(c_bool) function gpu_start() bind(c)
      import
    end function

    logical(c_bool) function gpu_stop() bind(c)
      import
    end function

    logical(c_bool) function gpu_sqrt(x, count) bind(c)
      import
      real(c_float), intent(inout) :: x(*)
      integer(c_int64_t), value :: count
    end function

    logical(c_bool) function gpu_multiply(a, b, c, rows, columns) bind(c)
      import
      integer(c_int64_t), value :: rows, columns
      real(c_double), intent(in) :: a(rows, columns), b(rows, columns)
      real(c_double), intent(out) :: c(rows, columns)
    end function
  end interface

  if (.not. gpu_start()) error stop "Python did not start"
  call compare_sqrt()
  call compare_multiply()
  if (.not. gpu_stop()) error stop "Python did not stop"

contains

  subroutine compare_sqrt()
    real(c_float) :: x(0:100), expected(0:100), worst
    integer :: i

    x = [(real(i, c_float), i = 0, 100)]
    expected = sqrt(x)
    if (.not. gpu_sqrt(x, size(x, kind=c_int64_t))) error stop "gpu_sqrt failed"

    worst = maxval(abs(x - expected) / spacing(expected))
    print "(a, i0, a, i0, a)", "sqrt: ", size(x), " values, worst error ", ceiling(worst), " ULP"
    ! OpenCL allows this much on a device that has no correctly rounded square root.
    if (.not. all(abs(x - expected) <= 3 * spacing(expected))) error stop "sqrt differs"
  end subroutine

  subroutine compare_multiply()
    integer(c_int64_t), parameter :: rows = 1000, columns = 700
    real(c_double), allocatable :: a(:, :), b(:, :), c(:, :)
    integer :: wrong

    allocate (a(rows, columns), b(rows, columns), c(rows, columns))
    call random_number(a)
    call random_number(b)
    if (.not. gpu_multiply(a, b, c, rows, columns)) error stop "gpu_multiply failed"

    wrong = count(c /= a * b)
    print "(a, i0, a, i0, a)", "multiply: ", size(c), " values, ", wrong, " differ"
    if (wrong > 0) error stop "multiply differs"
  end subroutine

end program
