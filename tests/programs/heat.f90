! Owners: make_grid by allocate, and smooth by an intrinsic of the runtime. record_step leaks.
module heat
  implicit none
  private
  public :: make_grid, smooth, record_step
  real, allocatable :: grid(:, :), hot(:)
contains
  subroutine make_grid()
    allocate (grid(500, 500))
    call random_number(grid)
  end subroutine make_grid

  subroutine smooth()
    hot = pack(grid, grid >= 0.0)
  end subroutine smooth

  subroutine record_step(total)
    real, intent(inout) :: total
    real, pointer, volatile :: sample(:)
    allocate (sample(50))
    sample = grid(1:50, 1)
    total = total + sum(sample) + sum(hot(1:5000))
  end subroutine record_step
end module heat

program main
  use heat, only: make_grid, smooth, record_step
  implicit none
  integer :: step
  real :: total
  total = 0.0
  call make_grid()
  call smooth()
  do step = 1, 4000
    call record_step(total)
  end do
  if (total < 0.0) stop 1
end program main
