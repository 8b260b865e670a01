! The great-circle distance in kilometres, as a worker: one JSON line in, one out.
program worker
  use iso_fortran_env, only: output_unit, real64
  implicit none
  real(real64), parameter :: degree = acos(-1.0_real64) / 180
  character(len=1000) :: line
  real(real64) :: lat1, lat2, h
  integer :: status

  do
    read (*, '(a)', iostat=status) line
    if (status /= 0) exit
    lat1 = angle('lat1')
    lat2 = angle('lat2')
    h = sin((lat2 - lat1) / 2)**2 &
        + cos(lat1) * cos(lat2) * sin((angle('lon2') - angle('lon1')) / 2)**2
    write (*, '(a, es24.16e3, a)') '{"out": ', 2 * 6371 * asin(sqrt(min(h, 1.0_real64))), '}'
    flush (output_unit)
  end do

contains

  ! Inputs that are plain numbers need no JSON library.
  real(real64) function angle(name)
    character(len=*), intent(in) :: name
    integer :: first

    first = index(line, '"' // name // '":') + len(name) + 3
    read (line(first:first + scan(line(first:), ',}') - 2), *) angle
    angle = angle * degree
  end function angle

end program worker
