# Model-labelled.
language: en
now: 2027-03-10T09:00  # a Wednesday
cases:
  - name: a booking 1
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: put me down for three seats in first, slots: {passengers: 3, class: first}}
  - name: a booking 2
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: "I'll take it, for me and my wife", slots: {passengers: 2}}
  - name: a booking 3
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: book two standard class tickets, typed: true, acts: [recap]}
      - {say: "yes"}
      - {say: what was the reference, acts: [inform], says: [reference]}
  - name: a booking 4
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: book two standard class tickets, typed: true, acts: [recap]}
      - {say: go ahead}
      - {say: "booking number?", acts: [inform], says: [reference]}
  - name: a booking 5
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: "can you reserve that for four adults, standard", slots: {passengers: 4, class: standard}}
  - name: a booking 6
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: book it}
      - {after: request(passengers), say: it's only me, slots: {passengers: 1}}
  - name: a booking 7
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: book two standard class tickets, typed: true, acts: [recap]}
      - {say: yes please}
      - {say: sorry what was my confirmation code again, says: [reference]}
  - name: a booking 8
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: book two standard class tickets, typed: true, acts: [recap]}
      - {say: "yes"}
      - {say: cancel my booking, acts: [handover]}
  - name: a booking 9
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: "yes book that, two first class", slots: {passengers: 2, class: first}}
  - name: a booking 10
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: book it}
      - {after: request(passengers), say: two adults and a child, slots: {passengers: 3}}
  - name: a booking 11
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: book two standard class tickets, typed: true, acts: [recap]}
      - {say: "yes"}
      - {say: can I have the booking reference again, says: [reference]}
  - name: backing out 1
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: book two standard class tickets, typed: true, acts: [recap]}
      - {say: cancel my booking, not_acts: [commit, recap]}
  - name: backing out 2
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: book two standard class tickets, typed: true, acts: [recap]}
      - {say: "hold off, I need to ask my boss", not_acts: [commit]}
  - name: backing out 3
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: book two standard class tickets, typed: true, acts: [recap]}
      - {say: yes but make it three, slots: {passengers: 3}, not_acts: [commit]}
  - name: backing out 4
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: book two standard class tickets, typed: true, acts: [recap]}
      - {say: "no"}
      - {say: the date, acts: [request]}
  - name: backing out 5
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: book two standard class tickets, typed: true, acts: [recap]}
      - {say: on second thoughts I won't bother, not_acts: [commit, recap]}
  - name: backing out 6
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: book two standard class tickets, typed: true, acts: [recap]}
      - {say: "wait, how much is that", not_acts: [commit]}
  - name: backing out 7
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: book two standard class tickets, typed: true, acts: [recap]}
      - {say: the class is wrong, slots: {class: unsaid}, not_acts: [commit]}
  - name: backing out 8
    turns:
      - {say: from Madrid to Sevilla tomorrow morning, typed: true, acts: [offer]}
      - {say: book two standard class tickets, typed: true, acts: [recap]}
      - {say: "no don't, I've changed my mind", not_acts: [commit, recap]}
