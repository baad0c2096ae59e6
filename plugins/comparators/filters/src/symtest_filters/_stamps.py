"""What `timestamps` takes for a time of day and its date. The parts are in re.VERBOSE.

Every repeat is bounded, so a search takes linear time.
"""

import re

_WEEKDAY = r"(?: (?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun) (?:day)? ,? [ ] )"
_MONTH_NAME = r"""(?:
    Jan(?:uary)? | Feb(?:ruary)? | Mar(?:ch)? | Apr(?:il)? | May | June? | July? | Aug(?:ust)?
  | Sep(?:t|tember)? | Oct(?:ober)? | Nov(?:ember)? | Dec(?:ember)?
)"""
_YEAR = r"(?: (?:19|20) \d\d )"
_MONTH = r"(?: 0[1-9] | 1[0-2] )"
_DAY = r"(?: 0[1-9] | [12]\d | 3[01] )"
_ANY_DAY = rf"(?: {_DAY} | [1-9] )"
_HOUR = r"(?: [01]\d | 2[0-3] )"
_MINUTE = r"[0-5]\d"
_SECOND = r"(?: [0-5]\d | 60 )"

_FRACTION = r"""(?:
    \. \d{1,12} (?! \.?\d )
  | , \d{1,9} (?= Z\b | [-+]\d\d:?\d\d\b )    # ISO 8601's comma, told by the zone behind it
  | , \d{3} (?! [\w,] | \.\d )                # Java's and Python's; ,42 and ,123,7 are cells
)"""
_CLOCK_12 = rf"""(?:
    (?: 1[0-2] | 0?[1-9] ) : {_MINUTE} : {_SECOND} {_FRACTION}?
    [ \xa0\u202f]? (?: [AP]M\b | [ap]m\b | [ap]\.m\. )
)"""
_CLOCK_24 = rf"(?: {_HOUR} : {_MINUTE} : {_SECOND} (?!\d) {_FRACTION}? )"
_CLOCK = rf"(?: {_CLOCK_12} | {_CLOCK_24} | \d : {_MINUTE} : {_SECOND} (?!\d) {_FRACTION}? )"
"""Only a date or AM tells 1:02:03 from a time that has passed."""

# A list, since INFO and GET look just like zones.
_ZONE_NAME = r"""(?:
    UTC | GMT | [ACEMNP][SD]T | AK[SD]T | [BHIJK]ST | [CEW]ES?T | MSK | SAST | HKT | SGT
  | A[CEW][SD]T | NZ[SD]T
) \b"""
_OFFSET = r"(?: [-+] (?: 0\d | 1[0-4] ) :? (?: 00 | 30 | 45 ) (?! \w | [:.]\d ) )"
_NAMED_ZONE = rf"(?: Z\b | [ ] {_ZONE_NAME} {_OFFSET}? )"
_ZONE = rf"""(?:
    [ ] {_OFFSET} [ ] {_ZONE_NAME} (?: [ ] m=[-+] \d{{1,12}} \. \d{{9}} )?    # Go's
  | {_NAMED_ZONE}
  | {_OFFSET}
  | [ ] (?! [-+]1\d\d ) {_OFFSET}                                             # +1000 may be a sum
)"""
_MAIL_ZONE = rf"(?: {_ZONE} | [ ] {_OFFSET} )"

_STAMP = re.compile(
    rf"""
    (?= [\dADFJMNOSTW] ) (?<!\d) (?:
      # 2026-03-01T10:15:00.5+01:00, 2026/03/01 10:15:00, 2026-03-01_10-15-00
        (?: \b {_WEEKDAY} )? \d{{4}} (?P<dash> [-/.] ) {_MONTH} (?P=dash) {_DAY}
        (?: [T _] {_CLOCK} | [T_-] {_HOUR} (?P<gap> -? ) {_MINUTE} (?P=gap) {_SECOND} (?!\d) )
        {_ZONE}?

      # 20260301_101500, 20260301T101500Z; 14 digits alone may be any number
      | {_YEAR} {_MONTH} {_DAY} (?: [T_-] | (?= \d{{6}} Z\b ) ) {_HOUR} {_MINUTE} {_SECOND}
        (?: \. (?: \d{{3}} ){{1,3}} )? (?!\d) (?: Z\b | {_OFFSET} )?

      # glog's I0301 10:15:00.123456, but for its letter; logcat's 03-01 10:15:00.123
      | (?<= \b[IWEF] ) {_YEAR}? {_MONTH} {_DAY} [ ] (?= [\d:]{{8}} \. \d{{6}} ) {_CLOCK_24}
      | ^ {_MONTH} - {_DAY} [ ] (?= [\d:]{{8}} \. \d{{3}} [ ] ) {_CLOCK_24}

      # 3/1/2026 4:05:09 PM, 01.03.2026, 10:15:00, 03/01/26 10:15:00; not the end of 1.2.3.2026
      | (?<! \d\. ) (?:
            {_ANY_DAY} (?P<slash> [-/.] ) {_ANY_DAY} (?P=slash) {_YEAR} ,? [ ] {_CLOCK}
          | \d\d / \d\d / \d\d ,? [ ] {_CLOCK}
          | {_ANY_DAY} / {_ANY_DAY} / \d\d ,? [ ] {_CLOCK_12}
        ) {_ZONE}?

      # Sun, 01 Mar 2026 10:15:00 +0100, 01/Mar/2026:10:15:00 +0100, 01-Mar-26 10:15:00
      | \b {_WEEKDAY}? (?: {_ANY_DAY} | (?<=[ ]) [ ] [1-9] )
        (?: [ /-] {_MONTH_NAME} [ /-] {_YEAR} | - {_MONTH_NAME} - \d\d ) [ :] {_CLOCK} {_MAIL_ZONE}?

      # Mar 1, 2026 4:05:09 PM, Sun Mar 01 2026 10:15:00 GMT+0100
      | \b {_WEEKDAY}? {_MONTH_NAME} [ ]{{1,2}} {_ANY_DAY} ,? [ ] {_YEAR} (?: , | [ ]at )? [ ]
        {_CLOCK} {_ZONE}?

      # ctime's Sun Mar  1 10:15:00 UTC 2026, and syslog's Mar  1 10:15:00. Only a weekday or a
      # zone tells a year from the first number of the message.
      | \b (?P<weekday> {_WEEKDAY} )? {_MONTH_NAME} [ ]{{1,2}} {_ANY_DAY} [ ] {_CLOCK}
        (?: {_NAMED_ZONE} (?: [ ] {_YEAR} (?! \w | \.\d ) )?
          | [ ] {_YEAR} [ ] {_ZONE_NAME}
          | (?(weekday) (?: [ ] {_OFFSET} )? [ ] {_YEAR} (?! \w | \.\d ) (?: [ ] {_OFFSET} )? )
        )?

      # 10:15:00; not a part of a MAC or IPv6 address, nor of 10.0.0.10:22:33
      | (?<! [\w:] ) (?<! \d\. ) (?: {_CLOCK_12} | {_CLOCK_24} ) {_NAMED_ZONE}?
        (?! \w | :[\w:] | \.\d )
    )
    """,
    re.VERBOSE | re.ASCII,
)
_LIKELY = re.compile(r"\d(?::\d\d:|-\d\d-|\d{5})", re.ASCII)
"""Every stamp holds this, and it is quick to look for."""


def mask_stamps(line: str, word: str, *, is_row: bool = False) -> str:
    def masked(stamp: re.Match[str]) -> str:
        cell = re.search(r"(?<=:\d\d),\d", stamp[0]) if is_row else None
        if cell and not line.count('"', 0, stamp.start()) % 2:
            return word + stamp[0][cell.start() :]
        # In `10:15:00,512` as a row of a table, 512 is the last cell and not milliseconds.
        starts_a_cell = stamp.start() == 0 or line[stamp.start() - 1] == ","
        ends_the_row = line[stamp.end() : stamp.end() + 2] in ("", "\r")
        if starts_a_cell and ends_the_row and stamp[0][-4] == ",":
            return word + stamp[0][-4:]
        return word

    return _STAMP.sub(masked, line) if _LIKELY.search(line) else line
