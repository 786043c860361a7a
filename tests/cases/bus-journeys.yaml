language: en
now: 2027-03-10T09:00
cases:
  - name: stops of one name across a road are one place
    turns:
      - say: from Mill Road to Gull Point
        answer: {departs: "09:18"}
        says: [buses, Mill Road, route 110]
        never_says: [train, Mill Rd]
      - {say: from Mill Road to Harbour Quay, answer: {departs: "09:22"}}
  - name: a street stands for its stops, and the reply says which
    turns:
      - {say: from Orchard Street to Mill Road, answer: {departs: "09:15"}, says: [C18]}
  - name: the code on the sign
    turns:
      - {say: from C17 to Gull Point, answer: {origin: Orchard St C17, departs: "09:25"}}
  - name: a stop_code
    turns:
      - {say: from stop 4101 to Gull Point, answer: {origin: Mill Rd, departs: "09:18"}}
  - name: a suburb includes the stops that name it in brackets
    turns:
      - {say: from Gull Point to Mill Road, answer: {departs: "09:05"}, says: [Cedar Avenue]}
  - name: a headsign that is no stop
    turns:
      - {say: the bus to Southside from Harbour Quay, answer: {destination: Windmill Green}}
      - {say: which bus is it, says: [route 120]}
  - name: a headsign that names a whole terminus
    turns:
      - {say: from Harbour Quay Terminus to Mill Road, answer: {departs: "09:10"}}
  - name: a change between the bays of a terminus
    turns:
      - say: from Mill Road to Windmill Green
        answer: {departs: "09:22", arrives: "09:50", changes: 1}
        says: [Stop B, Stop A, route 120]
      - {say: which bus is it, says: ["route 110; after the change, it's route 120"]}
      - {say: how much is it, says: [£4 for one person], never_says: [class]}
  - name: staying on board is no change
    turns:
      - say: from Harbour Quay to City Zoo
        answer: {departs: "09:40", arrives: "09:59", changes: 0}
        says: [stay on board at Windmill Green]
  - name: a ferry is called a ferry
    turns:
      - {say: from Harbour Quay to Seal Island, answer: {departs: "10:20"}, says: [ferry]}
      - {say: how much is it, says: [£6.50]}
  - name: shorthand is spoken in full
    turns:
      - {say: from Heath Drive to Windmill Green, answer: {departs: "09:45"}, says: [Heath Drive just past Kiln Lane]}
  - name: two changes are too many, and it says so
    turns:
      - {say: from Seal Island to Mill Road, answer: none, says: [direct or with one change]}
