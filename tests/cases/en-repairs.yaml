# Model-labelled.
language: en
now: 2027-03-10T09:00  # a Wednesday
cases:
  - name: negation and its scope 1
    turns:
      - {say: "I'm not going to Hull, I'm going to Selby", slots: {destination: Selby}}
  - name: negation and its scope 2
    turns:
      - {say: from Leeds but not on Friday, slots: {origin: Leeds, date: unsaid}}
  - name: negation and its scope 3
    turns:
      - {say: I don't know the times but I want to go to Derby, slots: {destination: Derby}}
  - name: negation and its scope 4
    turns:
      - {say: I can't travel Friday so Saturday to York, slots: {destination: York, date: 2027-03-13}}
  - name: negation and its scope 5
    turns:
      - {say: isn't there a train to Hull on Monday, slots: {destination: Hull, date: 2027-03-15}}
  - name: negation and its scope 6
    turns:
      - {say: no rush but I need a train to Ely, slots: {destination: Ely}}
  - name: negation and its scope 7
    turns:
      - {say: "it isn't Hull I want, it's Selby, from Leeds", slots: {destination: Selby, origin: Leeds}}
  - name: negation and its scope 8
    turns:
      - {say: "I won't be leaving from York, I'll be leaving from Derby", slots: {origin: Derby}}
  - name: negation and its scope 9
    turns:
      - {say: I've no car so I need the train from Hull on Friday, slots: {origin: Hull, date: 2027-03-12}}
  - name: negation and its scope 10
    turns:
      - {say: "to Derby, not before 2 pm", slots: {destination: Derby, depart: "14:00.."}}
  - name: negation and its scope 11
    turns:
      - {say: "I don't want to go to Leeds, I want to leave from Leeds", slots: {origin: Leeds, destination: unsaid}}
  - name: negation and its scope 12
    turns:
      - {say: never been before but I'd like to go to Ely, slots: {destination: Ely}}
  - name: a double negative 1
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: I wouldn't say no to Friday, slots: {date: 2027-03-12}}
  - name: a double negative 2
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: why not Saturday, slots: {date: 2027-03-13}}
  - name: a double negative 3
    turns:
      - {say: it can't be any day but Sunday, slots: {date: 2027-03-14}}
  - name: a double negative 4
    turns:
      - {hear: [{text: from Leeds to Boston, confidence: 0.45}, {text: from Leeds to Bolton, confidence: 0.42}]}
      - {after: confirm(destination=Boston), say: you're not wrong, slots: {destination: Boston}}
  - name: a double negative 5
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: I don't see why not Friday, slots: {date: 2027-03-12}}
  - name: a double negative 6
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: I can't not go on Saturday, slots: {date: 2027-03-13}}
  - name: a correction 1
    turns:
      - {say: to Boston}
      - {after: confirm(destination=Boston), say: "Bolton I said, not Boston", slots: {destination: Bolton}}
  - name: a correction 2
    turns:
      - {say: to Boston}
      - {after: confirm(destination=Boston), say: no no no not boston bolton, slots: {destination: Bolton}}
  - name: a correction 3
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "who said York? I want Derby", slots: {destination: Derby, origin: Leeds}}
  - name: a correction 4
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "sorry I got the day wrong, it's Friday", slots: {date: 2027-03-12}}
  - name: a correction 5
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: swap York for Selby, slots: {destination: Selby, origin: Leeds}}
  - name: a correction 6
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: change the destination from York to Derby, slots: {destination: Derby, origin: Leeds}}
  - name: a correction 7
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "it was Friday I wanted, not tomorrow", slots: {date: 2027-03-12}}
  - name: a correction 8
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "oh hang on, wrong station, I'm at Selby", slots: {origin: Selby, destination: York}}
  - name: a correction 9
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: could we push it to Monday, slots: {date: 2027-03-15}}
  - name: a correction 10
    turns:
      - {say: to Boston}
      - {after: confirm(destination=Boston), say: "no love, Bolton, with an L", slots: {destination: Bolton}}
  - name: a correction 11
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "sorry, not York, Hull", slots: {destination: Hull, origin: Leeds}}
  - name: a correction 12
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: I said Friday, slots: {date: 2027-03-12}}
  - name: a correction 13
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: no I'm starting from Selby actually, slots: {origin: Selby, destination: York}}
  - name: a correction 14
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: that's the wrong day, slots: {date: unsaid}}
  - name: self-repair 1
    turns:
      - {say: "from Leeds to Hull, no, Selby", slots: {origin: Leeds, destination: Selby}}
  - name: self-repair 2
    turns:
      - {say: on Friday er I mean Saturday from Derby, slots: {date: 2027-03-13, origin: Derby}}
  - name: self-repair 3
    turns:
      - {say: to Ely at 3 pm scratch that 4 pm, slots: {destination: Ely, depart: "16:00.."}}
  - name: self-repair 4
    turns:
      - {say: "from York, I beg your pardon, from Derby, to Hull", slots: {origin: Derby, destination: Hull}}
  - name: self-repair 5
    turns:
      - {say: "to Selby, or no, Hull, from Leeds", slots: {destination: Hull, origin: Leeds}}
  - name: self-repair 6
    turns:
      - {say: "Monday, whoops, Tuesday, to York", slots: {date: 2027-03-16, destination: York}}
  - name: self-repair 7
    turns:
      - {say: "from Ely to Der, to Derby", slots: {origin: Ely, destination: Derby}}
  - name: self-repair 8
    turns:
      - {say: from Hull no sorry from Selby to York, slots: {origin: Selby, destination: York}}
  - name: self-repair 9
    turns:
      - {say: "to Derby on Sunday, wait, no, Monday", slots: {destination: Derby, date: 2027-03-15}}
  - name: retraction 1
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: actually forget about the time, slots: {depart: dontcare, date: 2027-03-11}}
  - name: retraction 2
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: the day is wrong, slots: {date: unsaid, origin: Leeds}}
  - name: retraction 3
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: I want a different destination, slots: {destination: unsaid, origin: Leeds}}
  - name: retraction 4
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: I need to change where I'm leaving from, slots: {origin: unsaid, destination: York}}
  - name: retraction 5
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: can we do another day, slots: {date: unsaid, origin: Leeds}}
  - name: retraction 6
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: the time doesn't matter after all, slots: {depart: dontcare}}
  - name: a value in the wrong role 1
    turns:
      - {say: from York}
      - {after: confirm(origin=York), say: no that's where I'm going, not_slots: {origin: York}}
  - name: a value in the wrong role 2
    turns:
      - {say: from York}
      - {after: confirm(origin=York), say: "no I'm going to York, I'm leaving from Leeds", slots: {origin: Leeds, destination: York}}
  - name: a value in the wrong role 3
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "no, I meant arriving at 10 am", slots: {arrive: "..10:00"}}
  - name: a value in the wrong role 4
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: you've got them the wrong way round, slots: {origin: York, destination: Leeds}}
  - name: a value in the wrong role 5
    turns:
      - {say: to York}
      - {after: confirm(destination=York), say: "no, that's where I'm starting from", slots: {origin: York, destination: unsaid}}
  - name: a value in the wrong role 6
    turns:
      - {say: from Hull}
      - {after: confirm(origin=Hull), say: "no, TO Hull", slots: {destination: Hull}}
  - name: a value in the wrong role 7
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "no no, other way around", slots: {origin: York, destination: Leeds}}
