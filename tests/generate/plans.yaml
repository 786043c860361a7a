# Model-labelled. `says` lists prompts as [key, variant, holes that differ from the test's own].
# Each of `can` is among the plans, and no plan matches `never`. `best` is what the ranker picks.
en:
  - says: [[journey, earliest]]
    can:
      - There are 3 trains from Leeds to York. The first is scheduled to leave at 9 am and arrive at 10 am.
      - There are 3 trains from Leeds to York, and the first is scheduled to leave at 9 am, arriving at 10 am.
      - There are 3 trains from Leeds to York. The first is scheduled to leave at 9 am. It's scheduled to arrive at 10 am.
    best: \. The [\w ]+ is scheduled to leave at 9 am and arrive at 10 am\.$
  - says: [[journey, only_plain]]
    can: ["There's one train from Leeds to York, which is scheduled to leave at 9 am and arrive at 10 am."]
  - says: [[journey, only, {route: route 5}]]
    can: ["There's one train from Leeds to York. That train, route 5, is scheduled to leave at 9 am and arrive at 10 am."]
    never: which
  - says: [[journey, earliest, {values: "from Leeds to York, leaving in the morning"}]]
    never: morning, and
  - says: [[journey, latest]]
    never: latest one
  - says: [[journey, next, {arrives: at York at 10 am}]]
    never: gets in at York
  - says: [[journey, uncounted, {noun: express}]]
    never: " a express"
    can: ["I found an express from Leeds to York. It's scheduled to leave at 9 am and arrive at 10 am."]
  - says: [[journey, uncounted, {noun: Eurostar}]]
    never: an Eurostar
  - says: [[implicit, any, {values: from Leeds}], [request, destination]]
    can: ["Okay, from Leeds. And where are you going?"]
  - says: [[implicit, task, {values: book tickets}], [request, counted]]
    never: And
  - says: [[request, counted], [request, choice, {slot: class}]]
    can: ["How many passengers, and which class would you like?"]
  - says: [[request, choice, {slot: size}], [request, choice, {slot: topping}]]
    can: ["Which size would you like, and which topping?"]
  - says: [[request, counted, {slot: pizzas}]]
    never: will there be|is it for
  - says: [[recap, any]]
    never: confirm
  - says: [[offer, several, {name: Lotus, details: in the north area}]]
    never: which|\.$
  - says: [[offer, next, {name: Lotus, details: serving Thai food}]]
    never: is serving|It's
  - says: [[offer, soonest, {noun: appointment, name: the nurse today, details: ""}]]
    can: [The first appointment I have is with the nurse today.]
    never: is the nurse
  - says: [[relax, proposal, {value: on Monday}]]
    never: try on
  - says: [[inform, any, {fact: it leaves at 9 am}], [inform, any, {fact: the fare is €5}]]
    can: ["It leaves at 9 am, and the fare is €5."]
  - says: [[inform, any, {fact: it has a café and wifi}], [inform, any, {fact: the fare is €5}]]
    never: wifi, and
es:
  - says: [[journey, earliest]]
    can: [Hay 3 trenes de Soria a Vigo. El primero tiene prevista la salida a las 9:00 y la llegada a las 10:00.]
    never: Tiene 3
    best: \. El primero tiene prevista la salida a las 9:00 y la llegada a las 10:00\.$
  - says: [[journey, earliest, {noun: guagua, nouns: guaguas}]]
    can: [Hay 3 guaguas de Soria a Vigo. La primera tiene prevista la salida a las 9:00 y la llegada a las 10:00.]
    never: primero
  - says: [[journey, only_plain, {noun: tranvía}]]
    can: ["Hay un solo tranvía de Soria a Vigo, que tiene prevista la salida a las 9:00 y la llegada a las 10:00."]
    never: una
  - says: [[request, counted, {slot: personas}]]
    can: ["¿Para cuántas personas?"]
    never: cuántos
  - says: [[request, counted, {slot: días}]]
    never: Cuántas
  - says: [[request, counted, {slot: sobres}]]  # Its gender is not known.
    can: ["¿Me dice el número de sobres?"]
    never: Cuánt
  - says: [[request, counted], [request, choice, {slot: clase}]]
    can: ["¿Cuántos pasajeros son y qué clase prefiere?"]
    never: Para
  - says: [[request_again, counted]]
    never: repite
  - says: [[implicit, task, {values: reservar billetes}], [request, counted]]
    never: ¿Y
  - says: [[missing, any, {field: andén}]]
    can: ["Lo siento, no tengo el dato del andén."]
    never: no tengo el andén
  - says: [[missing, any, {field: dirección}]]
    can: ["Lo siento, no tengo el dato de la dirección."]
  - says: [[missing, plural, {field: horarios}]]
    can: ["Lo siento, no me constan los horarios."]
  - says: [[missing, any, {field: aula}]]
    never: la aula
  - says: [[nomatch, not_covered, {day: hoy, first: lunes 1, last: martes 9}]]
    can: ["Lo siento, no tengo horarios para hoy. Los que tengo van del lunes 1 al martes 9."]
  - says: [[nomatch, any, {noun: cita, nouns: citas, values: de dentista}]]
    can: ["Lo siento, no encuentro ninguna cita de dentista."]
  - says: [[offer, picked, {name: el médico, details: ""}]]
    can: [Se trata del médico.]
  - says: [[offer, picked, {name: El Escorial, details: ""}]]
    can: [Se trata de El Escorial.]
  - says: [[offer, next, {noun: cita, name: dentista mañana, details: ""}]]
    can: [También hay cita de dentista mañana.]
    never: es dentista|tengo dentista
  - says: [[unlisted, place, {value: París}]]
    never: cubro
  - says: [[recap, =reservar]]
    never: repito
  - says: [[unlisted, choice, {value: coreana}]]
    never: tengo coreana
