language: en
now: 2027-03-10T09:00
cases:
  - name: "I'm stuck at York and my daughter's expecting me in Ely tonight"
    turns:
      - {say: "I'm stuck at York and my daughter's expecting me in Ely tonight", slots: {origin: "York", destination: "Ely"}}
  - name: "what time does the Derby train leave Leeds"
    turns:
      - {say: "what time does the Derby train leave Leeds", slots: {origin: "Leeds", destination: "Derby"}, answer: {departs: "10:20"}}
  - name: "and from there on to Ely"
    turns:
      - {say: "Leeds to Derby tomorrow at 8 am", answer: {departs: "08:20"}}
      - {say: "and from there on to Ely", slots: {origin: "Derby", destination: "Ely"}}
  - name: "anything a couple of hours later"
    turns:
      - {say: "Leeds to Derby tomorrow at 8 am", answer: {departs: "08:20"}}
      - {say: "anything a couple of hours later", answer: {departs: "10:20"}}
  - name: "go back to the first one you said"
    turns:
      - {say: "Leeds to Derby tomorrow at 8 am", answer: {departs: "08:20"}}
      - {say: "next", answer: {departs: "10:20"}}
      - {say: "next", answer: {departs: "12:20"}}
      - {say: "go back to the first one you said", answer: {departs: "08:20"}}
  - name: "from Hull to Derby via York"
    turns:
      - {say: "from Hull to Derby via York", slots: {origin: "Hull", destination: "Derby"}}
  - name: "make it Selby instead of Leeds"
    turns:
      - {say: "from Leeds to York"}
      - {say: "make it Selby instead of Leeds", slots: {origin: "Selby", destination: "York"}}
  - name: "from Leeds to York tomorrow I can't get there any later than 3 pm"
    turns:
      - {say: "from Leeds to York tomorrow I can't get there any later than 3 pm", slots: {arrive: "..15:00"}, answer: {departs: "14:20"}}
  - name: "leeds two york tomorrow at for pm"
    turns:
      - {say: "leeds two york tomorrow at for pm", slots: {origin: "Leeds", destination: "York", depart: "16:00.."}}
  - name: "from Leeds to York sometime in March"
    turns:
      - {say: "from Leeds to York sometime in March", slots: {origin: "Leeds", destination: "York"}}
  - name: "Leeds to York tonight"
    now: 2027-03-12T23:00
    turns:
      - {say: "Leeds to York tonight", answer: {departs: "00:40", date: "2027-03-13"}}
  - name: "from Leeds to York tomorrow I can't leave before 3 pm"
    turns:
      - {say: "from Leeds to York tomorrow I can't leave before 3 pm", slots: {depart: "15:00.."}, answer: {departs: "16:20"}}
  - name: "from Leeds to York tomorrow I can't leave until 3 pm"
    turns:
      - {say: "from Leeds to York tomorrow I can't leave until 3 pm", slots: {depart: "15:00.."}, answer: {departs: "16:20"}}
  - name: "from Leeds to York tomorrow I don't want to leave any earlier than 3 pm"
    turns:
      - {say: "from Leeds to York tomorrow I don't want to leave any earlier than 3 pm", slots: {depart: "15:00.."}, answer: {departs: "16:20"}}
  - name: "from Leeds to York tomorrow I don't want to arrive after 3 pm"
    turns:
      - {say: "from Leeds to York tomorrow I don't want to arrive after 3 pm", slots: {arrive: "..15:00"}, answer: {departs: "14:20"}}
  - name: "from Hull to Derby through Leeds"
    turns:
      - {say: "from Hull to Derby through Leeds", slots: {origin: "Hull", destination: "Derby"}}
  - name: "Selby instead of Leeds"
    turns:
      - {say: "from Leeds to York"}
      - {say: "Selby instead of Leeds", slots: {origin: "Selby", destination: "York"}}
  - name: "from Leeds to York in April"
    turns:
      - {say: "from Leeds to York in April", not_acts: ["offer"]}
  - name: "when does the Leeds train get into York"
    turns:
      - {say: "when does the Leeds train get into York", slots: {origin: "Leeds", destination: "York"}}
  - name: "my sister lives in Derby"
    turns:
      - {say: "Leeds to York"}
      - {say: "my sister lives in Derby", not_acts: ["offer"]}
  - name: "an hour earlier"
    turns:
      - {say: "Leeds to Derby tomorrow at 8 am"}
      - {say: "two hours later", answer: {departs: "10:20"}}
      - {say: "an hour earlier", acts: ["offer"]}
  - name: negations that reverse nothing
    turns:
      - {say: "from Leeds to York tomorrow, I don't mind leaving before 3 pm", slots: {depart: "..15:00"}}
  - name: a question is no refusal
    turns:
      - {say: "can't I leave before 3 pm tomorrow from Leeds to York", slots: {depart: "..15:00"}}
  - name: a stop on the way
    turns:
      - {say: from Leeds to Derby}
      - {say: does it stop at Selby, slots: {origin: Leeds, destination: Derby}, not_acts: [offer]}
  - name: a town that is also a month
    turns:
      - {say: I'm in March and I want to go to Ely, slots: {origin: March, destination: Ely}}
  - name: a month leads to the question which day
    turns:
      - {say: from Leeds to York}
      - {say: and in April, acts: [request], says: [day]}
      - {say: the 20th in April, answer: {date: "2027-04-20"}}
  - name: the time is shifted
    turns:
      - {say: Leeds to Derby tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: two hours earlier, answer: {departs: "08:20"}}
  - name: a deadline is shifted
    turns:
      - {say: Leeds to York tomorrow arriving by 3 pm}
      - {say: two hours later, slots: {arrive: "..17:00"}}
  - name: the destination is replaced
    turns:
      - {say: from Leeds to York}
      - {say: Derby rather than York, slots: {origin: Leeds, destination: Derby}}
