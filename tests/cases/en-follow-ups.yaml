# Model-labelled.
language: en
now: 2027-03-10T09:00  # a Wednesday
cases:
  - name: ellipsis 1
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "is there one at 5 pm?", slots: {depart: "17:00.."}, answer: {departs: "18:20"}}
  - name: ellipsis 2
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "the 2:20 one", answer: {departs: "14:20"}}
  - name: ellipsis 3
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: the one at four, answer: {departs: "16:20"}}
  - name: ellipsis 4
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "can't make that, what's after it", answer: {departs: "12:20"}}
  - name: ellipsis 5
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: got owt earlier, answer: {departs: "08:20"}}
  - name: ellipsis 6
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: what'll that set me back, says: [12.50]}
  - name: ellipsis 7
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: how long am I on the train for, says: [10 minutes]}
  - name: ellipsis 8
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: same again but Saturday, slots: {date: 2027-03-13, origin: Leeds, destination: York}}
  - name: ellipsis 9
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "and from Selby?", slots: {origin: Selby, destination: York}}
  - name: ellipsis 10
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: price and arrival time please, says: [12.50, "10:30"]}
  - name: ellipsis 11
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "anything around 4 pm?", answer: {departs: "16:20"}}
  - name: ellipsis 12
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "I'll go for the 12:20", answer: {departs: "12:20"}}
  - name: ellipsis 13
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: bit early for me, answer: {departs: "12:20"}}
  - name: ellipsis 14
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "and the last one of the day?", answer: {departs: "20:20"}}
  - name: ellipsis 15
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: what time would I be in, says: ["10:30"]}
  - name: ellipsis 16
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "and the fare?", says: [12.50]}
  - name: ellipsis 17
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: to Derby instead, slots: {origin: Leeds, destination: Derby}}
  - name: ellipsis 18
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: is there a later one than that, answer: {departs: "12:20"}}
  - name: ellipsis 19
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: when would that get in, says: ["10:30"]}
  - name: ellipsis 20
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: how about 6 pm, answer: {departs: "18:20"}}
  - name: ellipsis 21
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: and how much would that be then, says: [12.50]}
  - name: the return trip 1
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: and getting home again on Sunday, slots: {origin: York, destination: Leeds, date: 2027-03-14}}
  - name: the return trip 2
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: I'll need to come back the same day after 5 pm, slots: {origin: York, destination: Leeds, date: 2027-03-11, depart: "17:00.."}}
  - name: the return trip 3
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: and for the journey home on Saturday evening, slots: {origin: York, destination: Leeds, date: 2027-03-13}}
  - name: the return trip 4
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: when's the last one back, slots: {origin: York, destination: Leeds}}
  - name: the return trip 5
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: and back again Friday night, slots: {origin: York, destination: Leeds, date: 2027-03-12}}
  - name: the return trip 6
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: what time can I come home, slots: {origin: York, destination: Leeds}}
