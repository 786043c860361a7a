# Model-labelled.
language: en
now: 2027-03-10T09:00  # a Wednesday
cases:
  - name: an enquiry in the caller's own words 1
    turns:
      - {say: "morning love, I'm after getting meself over to Whitby from Selby on Saturday", slots: {origin: Selby, destination: Whitby, date: 2027-03-13}}
  - name: an enquiry in the caller's own words 2
    turns:
      - {say: yo what's running Hull to Derby tonight, slots: {origin: Hull, destination: Derby, date: 2027-03-10}}
  - name: an enquiry in the caller's own words 3
    turns:
      - {say: I wonder whether you might kindly advise me of the services between Ely and Leeds on Monday, slots: {origin: Ely, destination: Leeds, date: 2027-03-15}}
  - name: an enquiry in the caller's own words 4
    turns:
      - {say: "my daughter lives in York and I'd like to visit her on Sunday, I'm in Derby", slots: {origin: Derby, destination: York, date: 2027-03-14}}
  - name: an enquiry in the caller's own words 5
    turns:
      - {say: "please I am wanting train for Hull, I am staying Leeds", slots: {origin: Leeds, destination: Hull}}
  - name: an enquiry in the caller's own words 6
    turns:
      - {say: need 2 get 2 york from leeds tomorrow, slots: {origin: Leeds, destination: York, date: 2027-03-11}}
  - name: an enquiry in the caller's own words 7
    turns:
      - {say: I've a job interview in Bolton on Friday and I'll be setting off from Hull, slots: {origin: Hull, destination: Bolton, date: 2027-03-12}}
  - name: an enquiry in the caller's own words 8
    turns:
      - {say: "Derby bound, starting at Selby", slots: {origin: Selby, destination: Derby}}
  - name: an enquiry in the caller's own words 9
    turns:
      - {say: "hiya could you check trains for me, it's Selby I'm leaving from and Ely I'm going to", slots: {origin: Selby, destination: Ely}}
  - name: an enquiry in the caller's own words 10
    turns:
      - {say: "I'm picking my nan up in Whitby on Monday, coming from York", slots: {origin: York, destination: Whitby, date: 2027-03-15}}
  - name: an enquiry in the caller's own words 11
    turns:
      - {say: what have you got Saturday morning Leeds through to Derby, slots: {origin: Leeds, destination: Derby, date: 2027-03-13}}
  - name: an enquiry in the caller's own words 12
    turns:
      - {say: "Hull please, from Bolton, this Friday", slots: {origin: Bolton, destination: Hull, date: 2027-03-12}}
  - name: an enquiry in the caller's own words 13
    turns:
      - {say: we fancy a day out in Whitby on Sunday, slots: {destination: Whitby, date: 2027-03-14}}
  - name: an enquiry in the caller's own words 14
    turns:
      - {say: I'm in Derby right now and need to reach Leeds on Friday, slots: {origin: Derby, destination: Leeds, date: 2027-03-12}}
  - name: an enquiry in the caller's own words 15
    turns:
      - {say: are there any Sunday trains out of Hull, slots: {origin: Hull, date: 2027-03-14}}
  - name: an enquiry in the caller's own words 16
    turns:
      - {say: kindly tell the timings for Leeds to Hull train, slots: {origin: Leeds, destination: Hull}}
  - name: an enquiry in the caller's own words 17
    turns:
      - {say: to York on Friday and back on Sunday, slots: {destination: York, date: 2027-03-12}}
  - name: an enquiry in the caller's own words 18
    turns:
      - {say: "destination Ely, origin Hull", slots: {origin: Hull, destination: Ely}}
  - name: an enquiry in the caller's own words 19
    turns:
      - {say: "afternoon, could you look up Bolton to Leeds for Tuesday", slots: {origin: Bolton, destination: Leeds, date: 2027-03-16}}
  - name: an enquiry in the caller's own words 20
    turns:
      - {say: I'm trying to get home to Selby from York tonight, slots: {origin: York, destination: Selby, date: 2027-03-10}}
  - name: an enquiry in the caller's own words 21
    turns:
      - {say: me and the lads are off to Hull on Saturday, slots: {destination: Hull, date: 2027-03-13}}
  - name: an enquiry in the caller's own words 22
    turns:
      - {say: how do I get from Ely over to Derby, slots: {origin: Ely, destination: Derby}}
  - name: an enquiry in the caller's own words 23
    turns:
      - {say: "I have to be in Leeds by noon on Friday, travelling from Hull", slots: {origin: Hull, destination: Leeds, arrive: "..12:00", date: 2027-03-12}}
  - name: an enquiry in the caller's own words 24
    turns:
      - {say: um is there like a train to uh whitby or whatever tomorrow, slots: {destination: Whitby, date: 2027-03-11}}
  - name: an arrival is not a departure 1
    turns:
      - {say: I need to get to York at 5 pm, slots: {destination: York, arrive: "..17:00", depart: unsaid}}
  - name: an arrival is not a departure 2
    turns:
      - {say: "from Leeds, has to get me into York before 11 am", slots: {origin: Leeds, destination: York, arrive: "..11:00"}}
  - name: an arrival is not a departure 3
    turns:
      - {say: my meeting in York starts at 2 pm so I have to be there by then, slots: {destination: York, arrive: "..14:00"}}
  - name: an arrival is not a departure 4
    turns:
      - {say: I'd like to land in Derby no later than 6 pm, slots: {destination: Derby, arrive: "..18:00"}}
  - name: an arrival is not a departure 5
    turns:
      - {say: out of Leeds after 1 pm and into York by 4 pm, slots: {origin: Leeds, destination: York, depart: "13:00..", arrive: "..16:00"}}
  - name: an arrival is not a departure 6
    turns:
      - {say: I'm due in Derby at 3 pm, slots: {destination: Derby, arrive: "..15:00"}}
  - name: an arrival is not a departure 7
    turns:
      - {say: which train gets to York for 11 am, slots: {destination: York, arrive: "..11:00"}}
  - name: an arrival is not a departure 8
    turns:
      - {say: "I need to get from Leeds to York, leaving at 5 pm", slots: {depart: "17:00..", arrive: unsaid}}
  - name: ordinary words are not dates or names 1
    turns:
      - {say: may I have a train to Hull, slots: {destination: Hull, date: unsaid}}
  - name: ordinary words are not dates or names 2
    turns:
      - {say: I was reading that there are trains to Selby, slots: {destination: Selby, origin: unsaid}}
  - name: ordinary words are not dates or names 3
    turns:
      - {say: "I hope you can help, I need one to Derby", slots: {destination: Derby, origin: unsaid, depart: unsaid}}
  - name: ordinary words are not dates or names 4
    turns:
      - {say: "just a second, it's to York", slots: {destination: York, date: unsaid, depart: unsaid}}
  - name: ordinary words are not dates or names 5
    turns:
      - {say: my two kids and I are going to Whitby, slots: {destination: Whitby, depart: unsaid}}
  - name: ordinary words are not dates or names 6
    turns:
      - {say: "good morning, Leeds to York please", slots: {origin: Leeds, destination: York, depart: unsaid}}
  - name: ordinary words are not dates or names 7
    turns:
      - {say: we're joining a protest march in Leeds, slots: {destination: Leeds, date: unsaid, origin: unsaid}}
  - name: ordinary words are not dates or names 8
    turns:
      - {say: "I sat on the platform for ages, anyway, to York", slots: {destination: York, date: unsaid}}
  - name: ordinary words are not dates or names 9
    turns:
      - {say: "one moment, right, from Hull", slots: {origin: Hull, depart: unsaid}}
  - name: ordinary words are not dates or names 10
    turns:
      - {say: "there's no hope of a seat I suppose, Leeds to York", slots: {origin: Leeds, destination: York}}
  - name: a recogniser's text 1
    turns:
      - {say: uh yeah hi um i need to go from uh from leeds to to york, slots: {origin: Leeds, destination: York}}
  - name: a recogniser's text 2
    turns:
      - {say: train leeds york tomorrow ten thirty a m, slots: {origin: Leeds, destination: York, date: 2027-03-11, depart: "10:30.."}}
  - name: a recogniser's text 3
    turns:
      - {say: i want a go to hull from selby on friday, slots: {origin: Selby, destination: Hull, date: 2027-03-12}}
  - name: a recogniser's text 4
    turns:
      - {say: erm so yeah its from derby and its going to hull on on saturday, slots: {origin: Derby, destination: Hull, date: 2027-03-13}}
  - name: a recogniser's text 5
    turns:
      - {say: hello hello can you hear me i want selby to york, slots: {origin: Selby, destination: York}}
  - name: a recogniser's text 6
    turns:
      - {say: ummm from ely uhhh to leeds, slots: {origin: Ely, destination: Leeds}}
  - name: a place that is not served 1
    turns:
      - {say: from Leeds to Newcastle upon Tyne, slots: {origin: Leeds, destination: unsaid}, says: [Newcastle upon Tyne]}
  - name: a place that is not served 2
    turns:
      - {say: from Walton on the Naze to York, slots: {origin: unsaid, destination: York}, says: [Walton on the Naze]}
  - name: a place that is not served 3
    turns:
      - {say: from Leeds to Isle of Skye, slots: {destination: unsaid}, says: [Isle of Skye]}
  - name: a place that is not served 4
    turns:
      - {say: from York to Carson City, slots: {destination: unsaid}, says: [Carson City]}
  - name: a place that is not served 5
    turns:
      - {say: from Leeds to York tomorrow at 10 am, answer: {departs: "10:20"}}
      - {say: "and to Aberdeen?", slots: {destination: unsaid}, says: [Aberdeen]}
  - name: an answer to several questions 1
    turns:
      - {after: "request(destination)&request(date)", say: "Derby, Friday", slots: {destination: Derby, date: 2027-03-12, origin: unsaid}}
  - name: an answer to several questions 2
    turns:
      - {after: "request(origin)&request(destination)", say: Hull and Derby, slots: {origin: Hull, destination: Derby}}
  - name: an answer to several questions 3
    turns:
      - {after: "request(origin)&request(date)", say: Hull tomorrow, slots: {origin: Hull, date: 2027-03-11, destination: unsaid}}
  - name: talk of other services 1
    turns:
      - {say: from Leeds to York on Friday}
      - {say: I also need a hotel for three nights starting Saturday, slots: {date: 2027-03-12}}
  - name: talk of other services 2
    turns:
      - {say: from Leeds to York on Friday}
      - {say: and book me a table for four at 7 pm on Sunday, slots: {date: 2027-03-12, depart: unsaid}}
  - name: talk of other services 3
    turns:
      - {say: from Leeds to York}
      - {say: can you get me a taxi from the museum at 5 pm, slots: {origin: Leeds, depart: unsaid}}
  - name: talk of other services 4
    turns:
      - {say: I have to get back to my hotel in York tomorrow, slots: {destination: York, date: 2027-03-11}}
