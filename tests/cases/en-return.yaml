language: en
now: 2027-03-10T09:00
cases:
  - name: the way back at a bare hour
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: and back at six pm, slots: {origin: York, destination: Leeds, depart: "18:00.."}}
