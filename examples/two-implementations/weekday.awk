# The weekday of YYYY-MM-DD, from 1 for Monday. Years start in March, so leap days come last.
BEGIN {
    split(ARGV[1], date, "-")
    year = date[1] - (date[2] < 3)
    leap_days = int(year / 4) - int(year / 100) + int(year / 400)
    print (year + leap_days + int((153 * ((date[2] + 9) % 12) + 2) / 5) + date[3] + 1) % 7 + 1
}
