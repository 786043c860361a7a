# Model-labelled.
language: en
now: 2027-03-10T09:00  # a Wednesday
cases:
  - name: days 1
    turns:
      - {after: "request(date)", say: the day after tomorrow, slots: {date: 2027-03-12}}
  - name: days 2
    turns:
      - {after: "request(date)", say: a week today, slots: {date: 2027-03-17}}
  - name: days 3
    turns:
      - {after: "request(date)", say: tomorrow week, slots: {date: 2027-03-18}}
  - name: days 4
    turns:
      - {after: "request(date)", say: a week on Friday, slots: {date: 2027-03-19}}
  - name: days 5
    turns:
      - {after: "request(date)", say: in three days' time, slots: {date: 2027-03-13}}
  - name: days 6
    turns:
      - {after: "request(date)", say: the end of the month, slots: {date: 2027-03-31}}
  - name: days 7
    turns:
      - {after: "request(date)", say: on Christmas, slots: {date: 2027-12-25}}
  - name: days 8
    turns:
      - {after: "request(date)", say: April the first, slots: {date: 2027-04-01}}
  - name: days 9
    turns:
      - {after: "request(date)", say: twenty second, slots: {date: 2027-03-22}}
  - name: days 10
    turns:
      - {after: "request(date)", say: the 15th of next month, slots: {date: 2027-04-15}}
  - name: days 11
    turns:
      - {after: "request(date)", say: fifteen, slots: {date: 2027-03-15}}
  - name: days 12
    turns:
      - {after: "request(date)", say: Sat 20th, slots: {date: 2027-03-20}}
  - name: days 13
    turns:
      - {after: "request(date)", say: "25/3", slots: {date: 2027-03-25}}
  - name: days 14
    turns:
      - {after: "request(date)", say: the Friday after next, slots: {date: 2027-03-19}}
  - name: days 15
    turns:
      - {after: "request(date)", say: a week from now, slots: {date: 2027-03-17}}
  - name: days 16
    turns:
      - {after: "request(date)", say: two days after tomorrow, slots: {date: 2027-03-13}}
  - name: days 17
    turns:
      - {after: "request(date)", say: Tuesday next, slots: {date: 2027-03-16}}
  - name: days 18
    turns:
      - {after: "request(date)", say: the first Monday in April, slots: {date: 2027-04-05}}
  - name: days 19
    turns:
      - {say: from Leeds to York tomorrow}
      - {say: what about the day after, slots: {date: 2027-03-12}}
  - name: days 20
    turns:
      - {say: from Leeds to York on Saturday}
      - {say: "and the day before?", slots: {date: 2027-03-12}}
  - name: days 21
    turns:
      - {after: "request(date)", say: this coming Sunday, slots: {date: 2027-03-14}}
  - name: days 22
    turns:
      - {after: "request(date)", say: the twenty-third of April, slots: {date: 2027-04-23}}
  - name: days 23
    turns:
      - {after: "request(date)", say: in a fortnight, slots: {date: 2027-03-24}}
  - name: days 24
    turns:
      - {after: "request(date)", say: Monday week, slots: {date: 2027-03-22}}
  - name: days 25
    turns:
      - {after: "request(date)", say: the last Friday of the month, slots: {date: 2027-03-26}}
  - name: days 26
    turns:
      - {after: "request(date)", say: not this Friday but next Friday, slots: {date: 2027-03-19}}
  - name: days 27
    turns:
      - {after: "request(date)", say: March twenty one, slots: {date: 2027-03-21}}
  - name: days 28
    turns:
      - {after: "request(date)", say: the day after Boxing Day, slots: {date: 2027-12-27}}
  - name: days 29
    turns:
      - {say: from Leeds to York on the 20th}
      - {say: how about a week later, slots: {date: 2027-03-27}}
  - name: days 30
    turns:
      - {say: from Leeds to York on Friday at 9 am}
      - {say: and back the next day, slots: {date: 2027-03-13, origin: York}}
  - name: days 31
    turns:
      - {after: "request(date)", say: Thursday the eighteenth, slots: {date: 2027-03-18}}
  - name: days 32
    turns:
      - {after: "request(date)", say: in ten days, slots: {date: 2027-03-20}}
  - name: days 33
    turns:
      - {after: "request(date)", say: Friday of next week, slots: {date: 2027-03-19}}
  - name: days 34
    turns:
      - {after: "request(date)", say: "2nd April 2027", slots: {date: 2027-04-02}}
  - name: days 35
    turns:
      - {after: "request(date)", say: New Year's Eve, slots: {date: 2027-12-31}}
  - name: days 36
    turns:
      - {after: "request(date)", say: the 31st, slots: {date: 2027-03-31}}
  - name: days 37
    turns:
      - {say: from Leeds to York on Friday}
      - {say: the following day please, slots: {date: 2027-03-13}}
  - name: ends of months and years 1
    now: 2027-12-31T10:00
    turns:
      - {say: from Leeds to York tomorrow, slots: {date: 2028-01-01}}
  - name: ends of months and years 2
    now: 2027-12-30T10:00
    turns:
      - {after: "request(date)", say: the second of January, slots: {date: 2028-01-02}}
  - name: ends of months and years 3
    now: 2027-01-31T10:00
    turns:
      - {after: "request(date)", say: the 30th, slots: {date: 2027-03-30}}
  - name: ends of months and years 4
    now: 2028-02-28T10:00
    turns:
      - {after: "request(date)", say: tomorrow, slots: {date: 2028-02-29}}
  - name: ends of months and years 5
    turns:
      - {after: "request(date)", say: February 29th, slots: {date: 2028-02-29}}
  - name: ends of months and years 6
    turns:
      - {say: from Leeds to York on 29 February 2027, not_acts: [offer]}
  - name: ends of months and years 7
    now: 2027-12-31T23:30
    turns:
      - {say: from Leeds to York in an hour, slots: {date: 2028-01-01, depart: "00:30.."}}
  - name: hours 1
    turns:
      - {after: "request(depart)", say: quarter to six in the evening, slots: {depart: "17:45.."}}
  - name: hours 2
    turns:
      - {after: "request(depart)", say: twenty five past ten, slots: {depart: "10:25.."}}
  - name: hours 3
    turns:
      - {after: "request(depart)", say: half four, slots: {depart: "16:30.."}}
  - name: hours 4
    turns:
      - {after: "request(depart)", say: ten of five, slots: {depart: "16:50.."}}
  - name: hours 5
    turns:
      - {after: "request(depart)", say: fiveish, slots: {depart: "17:00.."}}
  - name: hours 6
    turns:
      - {after: "request(depart)", say: "5ish", slots: {depart: "17:00.."}}
  - name: hours 7
    turns:
      - {after: "request(depart)", say: seventeen hundred hours, slots: {depart: "17:00.."}}
  - name: hours 8
    turns:
      - {after: "request(depart)", say: "5.30pm", slots: {depart: "17:30.."}}
  - name: hours 9
    turns:
      - {after: "request(depart)", say: "530 p.m.", slots: {depart: "17:30.."}}
  - name: hours 10
    turns:
      - {after: "request(depart)", say: just after lunch, slots: {depart: "13:00..18:00"}}
  - name: hours 11
    turns:
      - {after: "request(depart)", say: mid morning, slots: {depart: "10:00..12:00"}}
  - name: hours 12
    turns:
      - {after: "request(depart)", say: first thing tomorrow, slots: {date: 2027-03-11, depart: "05:00..09:00"}}
  - name: hours 13
    turns:
      - {after: "request(depart)", say: five thirty five PM, slots: {depart: "17:35.."}}
  - name: hours 14
    turns:
      - {say: from Leeds to York tomorrow at three, slots: {depart: "15:00.."}}
  - name: hours 15
    turns:
      - {say: from Leeds to York at eight, slots: {depart: "20:00.."}}
  - name: hours 16
    turns:
      - {say: from Leeds to York tomorrow at eight, slots: {depart: "08:00.."}}
  - name: hours 17
    turns:
      - {say: "from Leeds to York tomorrow, I have to be there by half past two", slots: {arrive: "..14:30", depart: unsaid}}
  - name: hours 18
    turns:
      - {say: from Leeds to York in forty five minutes, slots: {depart: "09:45.."}}
  - name: hours 19
    turns:
      - {say: first train from Leeds to York tomorrow, slots: {date: 2027-03-11, depart: unsaid}, answer: {departs: "06:20"}}
  - name: hours 20
    turns:
      - {after: "request(depart)", say: about ten to three, slots: {depart: "14:50.."}}
  - name: hours 21
    turns:
      - {after: "request(depart)", say: oh nine thirty, slots: {depart: "09:30.."}}
  - name: hours 22
    turns:
      - {after: "request(depart)", say: "7 o'clock tonight", slots: {depart: "19:00.."}}
  - name: hours 23
    turns:
      - {after: "request(depart)", say: "12 pm", slots: {depart: "12:00.."}}
  - name: hours 24
    turns:
      - {after: "request(depart)", say: "around 6 in the p.m.", slots: {depart: "18:00.."}}
  - name: hours 25
    turns:
      - {after: "request(depart)", say: no earlier than a quarter past four, slots: {depart: "16:15.."}}
  - name: hours 26
    turns:
      - {after: "request(depart)", say: in a couple of hours, slots: {depart: "11:00.."}}
  - name: hours 27
    turns:
      - {after: "request(depart)", say: 1745, slots: {depart: "17:45.."}}
  - name: hours 28
    turns:
      - {after: "request(depart)", say: early tomorrow, slots: {depart: "05:00..09:00", date: 2027-03-11}}
  - name: hours 29
    turns:
      - {after: "request(depart)", say: late tomorrow evening, slots: {depart: "21:00..24:00", date: 2027-03-11}}
  - name: hours 30
    turns:
      - {after: "request(depart)", say: before lunch, slots: {depart: "05:00..12:00"}}
  - name: hours 32
    turns:
      - {say: from Leeds to York tomorrow at seven}
      - {say: pm, slots: {depart: "19:00.."}}
  - name: hours 33
    turns:
      - {say: from Leeds to York tomorrow afternoon}
      - {say: after five, slots: {depart: "17:00.."}}
  - name: hours 34
    turns:
      - {say: from Leeds to York tomorrow morning}
      - {say: what about the evening, slots: {depart: "18:00..24:00"}}
  - name: hours 35
    turns:
      - {say: from Leeds to York tomorrow at 8 am}
      - {say: "and in the evening?", slots: {depart: "18:00..24:00"}}
  - name: hours 36
    turns:
      - {say: from Leeds to York on March 12 - 5 pm, slots: {date: 2027-03-12, depart: "17:00.."}}
  - name: hours 37
    turns:
      - {say: from Leeds to York tomorrow 9am-11am, slots: {depart: "09:00..11:00"}}
  - name: hours 38
    now: 2027-03-10T22:00
    turns:
      - {say: from Leeds to York at seven, not_slots: {depart: unsaid}}
  - name: hours 39
    turns:
      - {after: "request(depart)", say: twenty to eleven, slots: {depart: "10:40.."}}
  - name: hours 40
    turns:
      - {after: "request(depart)", say: six fifteen this evening, slots: {depart: "18:15.."}}
  - name: hours 41
    turns:
      - {after: "request(depart)", say: anytime after 2, slots: {depart: "14:00.."}}
  - name: hours 42
    turns:
      - {after: "request(depart)", say: midday, slots: {depart: "12:00.."}}
  - name: hours 43
    turns:
      - {after: "request(depart)", say: eight oh five pm, slots: {depart: "20:05.."}}
  - name: hours 44
    turns:
      - {after: "request(depart)", say: in half an hour, slots: {depart: "09:30.."}}
  - name: hours 45
    turns:
      - {after: "request(depart)", say: early on Friday morning, slots: {depart: "05:00..09:00", date: 2027-03-12}}
  - name: hours 46
    turns:
      - {after: "request(arrive)", say: "9:15 at the latest tomorrow", slots: {arrive: "..09:15"}}
  - name: hours 47
    turns:
      - {say: "Friday night, Leeds to York, nine thirty", slots: {depart: "21:30.."}}
  - name: hours 48
    turns:
      - {say: from Leeds to York on Friday between 7 and 9 in the evening, slots: {depart: "19:00..21:00"}}
  - name: hours 49
    turns:
      - {say: from Leeds to York tomorrow evening}
      - {say: around half seven, slots: {depart: "19:30.."}}
  - name: hours 50
    turns:
      - {say: from Leeds to York tomorrow at 6}
      - {say: I meant in the morning, slots: {depart: "06:00.."}}
  - name: ranges 1
    turns:
      - {say: from Leeds to York tomorrow 4 pm - 6 pm, slots: {depart: "16:00..18:00"}}
  - name: ranges 2
    turns:
      - {say: from Leeds to York tomorrow 4 - 6 pm, slots: {depart: "16:00..18:00"}}
  - name: ranges 3
    turns:
      - {say: "from Leeds to York tomorrow 16:00 – 18:00", slots: {depart: "16:00..18:00"}}
  - name: ranges 4
    turns:
      - {say: from Leeds to York tomorrow between ten and noon, slots: {depart: "10:00..12:00"}}
  - name: ranges 5
    turns:
      - {say: from Leeds to York tomorrow from 2 till 4, slots: {depart: "14:00..16:00"}}
  - name: ranges 6
    turns:
      - {say: from Leeds to York leaving after 3 and arriving before 7 pm, slots: {depart: "15:00..", arrive: "..19:00"}}
  - name: ranges 7
    turns:
      - {after: "request(depart)", say: five or six pm, slots: {depart: "17:00.."}}
  - name: ranges 8
    turns:
      - {after: "request(depart)", say: any time before noon, slots: {depart: "..12:00"}}
  - name: a part of the day apart from its hour 1
    turns:
      - {say: tomorrow evening I need to go from Leeds to York at about seven, slots: {depart: "19:00..", date: 2027-03-11}}
  - name: a part of the day apart from its hour 2
    turns:
      - {say: at eight from Leeds to York tomorrow evening, slots: {depart: "20:00.."}}
  - name: a part of the day apart from its hour 3
    turns:
      - {say: from Leeds to York tomorrow evening}
      - {say: at eight, slots: {depart: "20:00.."}}
  - name: a part of the day apart from its hour 5
    turns:
      - {say: from Leeds to York tomorrow at seven}
      - {say: "no, in the evening", slots: {depart: "19:00.."}}
  - name: a part of the day apart from its hour 6
    turns:
      - {say: tomorrow evening from Leeds to York arriving by nine, slots: {arrive: "..21:00"}}
  - name: a part of the day apart from its hour 7
    turns:
      - {say: leaving Leeds tomorrow morning and getting to York by two, slots: {arrive: "..14:00"}}
  - name: midnight and the small hours 1
    turns:
      - {say: from Leeds to York on Friday at midnight, answer: {departs: "00:40", date: 2027-03-13}}
  - name: midnight and the small hours 2
    turns:
      - {say: from Leeds to York Friday night at half past twelve, answer: {departs: "00:40", date: 2027-03-13}}
  - name: midnight and the small hours 3
    turns:
      - {say: from Leeds to York on Friday just after midnight, answer: {departs: "00:40", date: 2027-03-13}}
  - name: midnight and the small hours 4
    turns:
      - {say: "from Leeds to York on Saturday at 12:30 am", answer: {departs: "00:40", date: 2027-03-13}}
  - name: midnight and the small hours 5
    turns:
      - {say: from Leeds to York tonight at one, slots: {date: 2027-03-11, depart: "01:00.."}}
  - name: midnight and the small hours 6
    now: 2027-03-12T23:30
    turns:
      - {say: "from Leeds to York at 12:30 am", answer: {departs: "00:40", date: 2027-03-13}}
  - name: midnight and the small hours 7
    now: 2027-03-13T00:15
    turns:
      - {say: from Leeds to York tonight, answer: {departs: "00:40"}}
  - name: midnight and the small hours 8
    turns:
      - {after: "request(depart)", say: in the small hours, slots: {depart: "00:00..05:00"}}
  - name: words that are no date 1
    turns:
      - {say: may I have a train from Leeds to York, slots: {date: unsaid, depart: unsaid}}
  - name: words that are no date 2
    turns:
      - {say: "good evening, one ticket from Leeds to York", slots: {date: unsaid, depart: unsaid}}
  - name: words that are no date 3
    turns:
      - {say: "this is April, I need to get from Leeds to York", slots: {date: unsaid, origin: Leeds}}
  - name: words that are no date 4
    turns:
      - {say: "I sat on the wrong train, I need Leeds to York", slots: {date: unsaid}}
  - name: words that are no date 5
    turns:
      - {say: "wait a second, from Leeds to York for two", slots: {date: unsaid, depart: unsaid}}
  - name: words that are no date 6
    turns:
      - {say: from March to Ely, slots: {date: unsaid, origin: March}}
  - name: words that are no date 7
    turns:
      - {say: "I've been waiting since 8, when is the next train from Leeds to York", slots: {depart: unsaid}}
  - name: words that are no date 8
    turns:
      - {say: my son is 12 and goes from Leeds to York, slots: {depart: unsaid, date: unsaid}}
  - name: words that are no date 9
    turns:
      - {say: I am going home from Leeds to York, slots: {depart: unsaid, date: unsaid}}
  - name: words that are no date 10
    turns:
      - {say: "from Leeds to York, my appointment may run late", slots: {depart: unsaid, date: unsaid}}
  - name: words that are no date 11
    turns:
      - {say: two or three of us from Leeds to York, slots: {depart: unsaid}}
  - name: words that are no date 12
    turns:
      - {say: "from Leeds to York, sorry to call so early", slots: {depart: unsaid}}
  - name: words that are no date 13
    turns:
      - {say: "from Leeds to York, have a nice day", slots: {depart: unsaid, date: unsaid}}
  - name: words that are no date 14
    turns:
      - {say: "I can't be late tomorrow, Leeds to York", slots: {depart: unsaid, date: 2027-03-11}}
  - name: words that are no date 15
    turns:
      - {say: "from Leeds to York, it's my first time", slots: {depart: unsaid, date: unsaid}}
  - name: words that are no date 16
    turns:
      - {say: is there one from Leeds to York, slots: {depart: unsaid}}
