# The weekday of YYYY-MM-DD, from 1 for Monday, counted from 1 March 1996.
BEGIN {
    split(ARGV[1], date, "-")
    years = date[1] - (date[2] < 3) - 1996
    leap_days = int(years / 4) # The bug: not every fourth year is a leap year.
    print (years + leap_days + int((153 * ((date[2] + 9) % 12) + 2) / 5) + date[3] + 3) % 7 + 1
}
