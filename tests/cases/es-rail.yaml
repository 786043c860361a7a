# Model-labelled.
language: es
now: 2027-03-10T09:00  # a Wednesday
cases:
  - name: one sentence 1
    turns:
      - {say: hola buenas tardes quería saber los horarios de trenes de león a sevilla para el sábado, slots: {origin: León, destination: Sevilla, date: 2027-03-13, depart: unsaid}}
  - name: one sentence 2
    turns:
      - {say: "Buen día, necesito un pasaje de Burgos a Málaga para pasado mañana", slots: {origin: Burgos, destination: Málaga, date: 2027-03-12}}
  - name: one sentence 3
    turns:
      - {say: "¿Me podría decir a qué hora sale el tren para Cádiz desde Ávila?", slots: {origin: Ávila, destination: Cádiz}}
  - name: one sentence 4
    turns:
      - {say: oye me quiero ir a cordoba el finde estoy en burgos, slots: {origin: Burgos, destination: Córdoba}}
  - name: one sentence 5
    turns:
      - {say: ocupo un boleto a Sevilla saliendo de León el lunes en la mañana, slots: {origin: León, destination: Sevilla, date: 2027-03-15, depart: "05:00..13:00"}}
  - name: one sentence 6
    turns:
      - {say: "che, ¿tenés algo de Bilbao a Madrid para hoy a la tarde?", slots: {origin: Bilbao, destination: Madrid-Chamartín, depart: "13:00..21:00"}}
  - name: one sentence 7
    turns:
      - {say: bilbao sevilla mañana, slots: {origin: Bilbao, destination: Sevilla, date: 2027-03-11}}
  - name: one sentence 8
    turns:
      - {say: vivo en Ávila y tengo una boda en Cádiz el sábado, slots: {origin: Ávila, destination: Cádiz, date: 2027-03-13}}
  - name: one sentence 9
    turns:
      - {say: quiero volver a Burgos desde Málaga, slots: {origin: Málaga, destination: Burgos}}
  - name: one sentence 10
    turns:
      - {say: cuánto cuesta ir de león a sevilla, says: ["€"], slots: {origin: León, destination: Sevilla}, answer: {departs: "10:40"}}
  - name: one sentence 11
    turns:
      - {say: pa sevilla desde león, slots: {origin: León, destination: Sevilla}}
  - name: one sentence 12
    turns:
      - {say: el primer tren de mañana de León a Sevilla, slots: {date: 2027-03-11}, answer: {departs: "06:40"}}
  - name: one sentence 13
    turns:
      - {say: el primer tren de la mañana de León a Sevilla el viernes, slots: {date: 2027-03-12}, answer: {departs: "06:40"}}
  - name: one sentence 14
    turns:
      - {say: cuál es el último tren de Bilbao a Burgos hoy, never_says: ["10:00"], slots: {origin: Bilbao, destination: Burgos, depart: unsaid}}
  - name: one sentence 15
    turns:
      - {say: "Hola, mire, quisiera viajar este viernes a Córdoba, salgo desde Burgos.", slots: {origin: Burgos, destination: Córdoba, date: 2027-03-12}}
  - name: one sentence 16
    turns:
      - {say: me interesa saber si hay corridas de bilbao a ávila el jueves, slots: {origin: Bilbao, destination: Ávila, date: 2027-03-11}}
  - name: one sentence 17
    turns:
      - {say: a que hora puedo salir de leon hacia malaga mañana, slots: {origin: León, destination: Málaga, date: 2027-03-11}}
  - name: one sentence 18
    turns:
      - {say: "Para ir a Cádiz desde Madrid, ¿qué tengo?", slots: {origin: Madrid-Chamartín, destination: Cádiz}}
  - name: one sentence 19
    turns:
      - {say: estoy en la estación de Burgos y necesito llegar a Sevilla hoy, slots: {origin: Burgos, destination: Sevilla}}
  - name: one sentence 20
    turns:
      - {say: origen Ávila destino Málaga fecha 20 de marzo, slots: {origin: Ávila, destination: Málaga, date: 2027-03-20}}
  - name: one sentence 21
    turns:
      - {say: mi madre viene de Bilbao a Córdoba el domingo, slots: {origin: Bilbao, destination: Córdoba, date: 2027-03-14}}
  - name: one sentence 22
    turns:
      - {say: trenes con destino Alicante procedentes de León, slots: {origin: León, destination: "Alicante/Alacant"}}
  - name: one sentence 23
    turns:
      - {say: quisiera ir de León a Ávila sobre las seis de la tarde del día 18, slots: {date: 2027-03-18, depart: "18:00..", origin: León}}
  - name: one sentence 24
    turns:
      - {say: hay algún AVE de Madrid a Sevilla esta tarde, slots: {origin: Madrid-Chamartín, destination: Sevilla, depart: "13:00..21:00"}}
  - name: one sentence 25
    turns:
      - {say: de de de burgos eh a a sevilla, slots: {origin: Burgos, destination: Sevilla}}
  - name: one sentence 26
    turns:
      - {say: "a qué hora llega a Sevilla el tren que sale de León a las 10:40", says: ["13:00"], slots: {origin: León, destination: Sevilla}}
  - name: one sentence 27
    turns:
      - {say: buenos días señorita me podría informar de los trenes que salen de Bilbao con destino a Cádiz el lunes, slots: {origin: Bilbao, destination: Cádiz, date: 2027-03-15}}
  - name: one sentence 28
    turns:
      - {say: "Necesito estar en Málaga el viernes a mediodía, saliendo de Burgos.", slots: {origin: Burgos, destination: Málaga, date: 2027-03-12, arrive: "..12:00"}}
  - name: one sentence 29
    turns:
      - {say: quiero un tren que me lleve de Ávila a Sevilla por la mañana, slots: {origin: Ávila, destination: Sevilla, depart: "05:00..13:00"}}
  - name: one sentence 30
    turns:
      - {say: cómo hago para llegar a córdoba desde león, slots: {origin: León, destination: Córdoba}}
  - name: one sentence 31
    turns:
      - {say: hola qué onda busco boletos pa Cádiz desde Burgos, slots: {origin: Burgos, destination: Cádiz}}
  - name: one sentence 32
    turns:
      - {say: de Madrid Chamartín a Alicante el 14 a las 9, slots: {origin: Madrid-Chamartín, date: 2027-03-14, depart: "09:00.."}}
  - name: one sentence 33
    turns:
      - {say: "¿Sale algo hoy de León para Málaga?", slots: {origin: León, destination: Málaga}}
  - name: one sentence 34
    turns:
      - {say: queríamos ir mi mujer y yo a Sevilla desde Bilbao, slots: {origin: Bilbao, destination: Sevilla, depart: unsaid}}
  - name: one sentence 35
    turns:
      - {say: el sábado tengo que ir a Ávila y estoy en Burgos, slots: {origin: Burgos, destination: Ávila, date: 2027-03-13}}
  - name: one sentence 36
    turns:
      - {say: cuánto se tarda de Burgos a León, says: ["20 minutos"]}
  - name: one sentence 37
    turns:
      - {say: "Hola, ¿hay trenes mañana de Córdoba a Burgos?", slots: {origin: Córdoba, destination: Burgos, date: 2027-03-11}}
  - name: one sentence 38
    turns:
      - {say: mire usted yo lo que quiero es ir a Cádiz desde León el día veinte, slots: {origin: León, destination: Cádiz, date: 2027-03-20}}
  - name: one sentence 39
    turns:
      - {say: necesitaría viajar el próximo lunes desde Ávila hasta Málaga temprano, slots: {origin: Ávila, destination: Málaga, date: 2027-03-15}}
  - name: one sentence 40
    turns:
      - {say: horarios burgos sevilla domingo, slots: {origin: Burgos, destination: Sevilla, date: 2027-03-14}}
  - name: one sentence 41
    turns:
      - {say: me voy para Málaga el viernes y salgo de Bilbao, slots: {origin: Bilbao, destination: Málaga, date: 2027-03-12}}
  - name: one sentence 42
    turns:
      - {say: "a Sevilla, desde A Coruña, pasado mañana", slots: {origin: A Coruña, destination: Sevilla, date: 2027-03-12}}
  - name: one sentence 43
    turns:
      - {say: qué combinación hay entre León y Córdoba, slots: {origin: León, destination: Córdoba}}
  - name: one sentence 44
    turns:
      - {say: quiero agarrar el tren en Burgos para ir a Ávila, slots: {origin: Burgos, destination: Ávila}}
  - name: one sentence 45
    turns:
      - {say: cuándo sale el próximo a Sevilla desde León, answer: {departs: "10:40"}}
  - name: one sentence 46
    turns:
      - {say: "Buenas noches, ¿me dice los trenes de Málaga a León para mañana?", slots: {origin: Málaga, destination: León, date: 2027-03-11, depart: unsaid}}
  - name: one sentence 47
    turns:
      - {say: a ver si me puedes ayudar tengo que ir a bilbao el jueves desde sevilla, slots: {origin: Sevilla, destination: Bilbao, date: 2027-03-11}}
  - name: one sentence 48
    turns:
      - {say: quisiera consultar una salida de Cádiz hacia Ávila el 19 por la tarde, slots: {origin: Cádiz, destination: Ávila, date: 2027-03-19, depart: "13:00..21:00"}}
  - name: one sentence 49
    turns:
      - {say: vos sabés a qué hora hay tren de Burgos a Córdoba, slots: {origin: Burgos, destination: Córdoba}}
  - name: one sentence 50
    turns:
      - {say: llegar a Málaga antes de las seis saliendo de León, slots: {origin: León, destination: Málaga, arrive: "..18:00"}}
  - name: one sentence 51
    turns:
      - {say: "para hoy, de Alicante a Madrid, el que sea", slots: {origin: "Alicante/Alacant", destination: Madrid-Chamartín}}
  - name: one sentence 52
    turns:
      - {say: partiendo de Ávila rumbo a Sevilla este domingo, slots: {origin: Ávila, destination: Sevilla, date: 2027-03-14}}
  - name: bare answers 1
    turns:
      - {after: "request(origin)", say: pues desde Burgos, slots: {origin: Burgos, destination: unsaid}}
  - name: bare answers 2
    turns:
      - {after: "request(destination)", say: eh a ver Málaga por favor, slots: {destination: Málaga, origin: unsaid}}
  - name: bare answers 3
    turns:
      - {after: "request(origin)", say: es que quiero ir a Cádiz, slots: {destination: Cádiz, origin: unsaid}}
  - name: bare answers 4
    turns:
      - {after: "request(destination)", say: salgo de Ávila, slots: {origin: Ávila, destination: unsaid}}
  - name: bare answers 5
    turns:
      - {after: "request(origin)", say: acá en Córdoba, slots: {origin: Córdoba}}
  - name: bare answers 6
    turns:
      - {after: "request(origin)", say: a coruña, slots: {origin: A Coruña, destination: unsaid}}
  - name: bare answers 7
    turns:
      - {after: "request(destination)", say: a la coruña, slots: {destination: A Coruña}}
  - name: bare answers 8
    turns:
      - {after: "request(destination)", say: a a coruña, slots: {destination: A Coruña}}
  - name: bare answers 9
    turns:
      - {after: "request(origin)", say: "Bilbao, si es tan amable", slots: {origin: Bilbao}}
  - name: bare answers 10
    turns:
      - {after: "request(destination)", say: pues mire hasta Córdoba, slots: {destination: Córdoba}}
  - name: bare answers 11
    turns:
      - {after: "request(origin)", say: de aquí de Burgos, slots: {origin: Burgos}}
  - name: bare answers 12
    turns:
      - {after: "request(destination)", say: para Málaga el sábado, slots: {destination: Málaga, date: 2027-03-13}}
  - name: bare answers 13
    turns:
      - {after: "request(date)", say: cuando sea, not_slots: {date: 2027-03-11}}
  - name: bare answers 14
    turns:
      - {after: "request(origin)", say: mmm creo que de León, slots: {origin: León}}
  - name: bare answers 15
    turns:
      - {after: "request(destination)", say: "a ver, sería a Cádiz", slots: {destination: Cádiz}}
  - name: bare answers 16
    turns:
      - {after: "request(origin)", say: desde la estación de Ávila, slots: {origin: Ávila}}
  - name: bare answers 17
    turns:
      - {after: "request(destination)", say: me bajo en Córdoba, slots: {destination: Córdoba}}
  - name: corrections 1
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "no, mañana no, el sábado", slots: {date: 2027-03-13, origin: León, destination: Sevilla}}
  - name: corrections 3
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: mejor desde Burgos, slots: {origin: Burgos, destination: Sevilla}}
  - name: corrections 4
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: no es a sevilla es a cordoba, slots: {destination: Córdoba, origin: León}}
  - name: corrections 5
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "me he equivocado, salgo de Bilbao", slots: {origin: Bilbao, destination: Sevilla}}
  - name: corrections 6
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: en lugar de mañana el viernes, slots: {date: 2027-03-12}}
  - name: corrections 7
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: cambia Sevilla por Cádiz, slots: {destination: Cádiz, origin: León}}
  - name: corrections 8
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y si voy el domingo?", slots: {date: 2027-03-14}}
  - name: corrections 9
    turns:
      - {say: quiero ir a Málaga no a Sevilla desde Burgos, slots: {destination: Málaga, origin: Burgos}}
  - name: corrections 10
    turns:
      - {say: de Burgos a León digo a Bilbao, slots: {origin: Burgos, destination: Bilbao}}
  - name: corrections 11
    turns:
      - {say: el martes no perdón el jueves de León a Cádiz, slots: {date: 2027-03-11, origin: León}}
  - name: corrections 12
    turns:
      - {say: desde León}
      - {after: "confirm(origin=León)", say: no no voy a León salgo de Burgos, slots: {origin: Burgos}}
  - name: corrections 13
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: "no, desde Sevilla", slots: {origin: Sevilla, destination: unsaid}}
  - name: corrections 14
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: no Cádiz, slots: {destination: Cádiz}}
  - name: corrections 15
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: "que no, que a Málaga", slots: {destination: Málaga}}
  - name: corrections 16
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: nel, slots: {destination: unsaid}}
  - name: corrections 17
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: yo no dije Sevilla, slots: {destination: unsaid}}
  - name: corrections 18
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: quiero cambiar el destino, acts: [request], slots: {origin: León}}
  - name: corrections 19
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: la fecha está mal, acts: [request], slots: {destination: Sevilla}}
  - name: corrections 21
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "no no no, he dicho el viernes", slots: {date: 2027-03-12, destination: Sevilla}}
  - name: corrections 22
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "ay perdón, es desde Burgos, no desde León", slots: {origin: Burgos, destination: Sevilla}}
  - name: corrections 23
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "a Sevilla ya no, ahora a Cádiz", slots: {destination: Cádiz, origin: León}}
  - name: corrections 24
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: y hasta Cádiz, slots: {destination: Cádiz, origin: León}}
  - name: corrections 25
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y saliendo de Bilbao?", slots: {origin: Bilbao, destination: Sevilla}}
  - name: corrections 26
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: lo mismo pero el lunes, slots: {date: 2027-03-15, origin: León}}
  - name: corrections 27
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "a las diez no, a las doce", slots: {depart: "12:00.."}}
  - name: corrections 28
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "no quiero salir a las diez, quiero llegar a las diez", slots: {arrive: "..10:00"}}
  - name: corrections 29
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "es al revés, de Sevilla a León", slots: {origin: Sevilla, destination: León}}
  - name: corrections 30
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "mañana no puedo, ¿qué hay el viernes?", slots: {date: 2027-03-12}}
  - name: corrections 31
    turns:
      - {say: de Burgos a Málaga bueno no a Córdoba, slots: {destination: Córdoba, origin: Burgos}}
  - name: corrections 32
    turns:
      - {say: a Cádiz desde León o no mejor desde Burgos, slots: {destination: Cádiz, origin: Burgos}}
  - name: corrections 33
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: "sí, y salgo de Ávila", slots: {destination: Sevilla, origin: Ávila}}
  - name: corrections 34
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: "qué Sevilla ni qué Sevilla, a Málaga", slots: {destination: Málaga}}
  - name: corrections 35
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: no señorita a Córdoba, slots: {destination: Córdoba}}
  - name: corrections 36
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: necesito modificar el día, acts: [request]}
  - name: corrections 37
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: te equivocaste de origen, acts: [request], slots: {destination: Sevilla}}
  - name: corrections 38
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "no, yo quería ir el sábado", slots: {date: 2027-03-13}}
  - name: corrections 39
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "Sevilla no, Córdoba", slots: {destination: Córdoba, origin: León}}
  - name: corrections 40
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "disculpe, el destino es Málaga", slots: {destination: Málaga, origin: León}}
  - name: corrections 41
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y si salgo desde Burgos?", slots: {origin: Burgos, destination: Sevilla}}
  - name: corrections 42
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: mejor sobre las cuatro, slots: {depart: "16:00.."}}
  - name: corrections 43
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: no por la mañana sino por la tarde, slots: {depart: "13:00..21:00"}}
  - name: corrections 44
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "que no salgo de León, que salgo de Bilbao", slots: {origin: Bilbao, destination: Sevilla}}
  - name: corrections 45
    turns:
      - {say: de León a Cádiz a las cinco perdón a las seis de la tarde, slots: {depart: "18:00.."}}
  - name: corrections 46
    turns:
      - {say: desde Málaga quiero decir hasta Málaga, slots: {destination: Málaga, origin: unsaid}}
  - name: corrections 47
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: "no para nada, Málaga", slots: {destination: Málaga}}
  - name: corrections 48
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: "exacto, desde Burgos, el viernes", slots: {destination: Sevilla, origin: Burgos, date: 2027-03-12}}
  - name: corrections 49
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: quiero cambiar la hora, acts: [request]}
  - name: corrections 50
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: a cualquier hora, not_slots: {depart: "10:00.."}}
  - name: corrections 51
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "no, perdona, a Cádiz", slots: {destination: Cádiz, origin: León}}
  - name: corrections 52
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "no es mañana, es hoy", slots: {date: 2027-03-10}}
  - name: corrections 53
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "en vez de León, desde Burgos", slots: {origin: Burgos, destination: Sevilla}}
  - name: corrections 54
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: mejor que sea el domingo por la tarde, slots: {date: 2027-03-14, depart: "13:00..21:00"}}
  - name: corrections 56
    turns:
      - {say: "de Ávila a Cádiz el lunes no, el martes", slots: {origin: Ávila, date: 2027-03-16}}
  - name: corrections 57
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: "no, de ahí salgo", slots: {origin: Sevilla}}
  - name: corrections 58
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: "no hombre no, a Málaga", slots: {destination: Málaga}}
  - name: corrections 59
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: "así es, desde León", slots: {destination: Sevilla, origin: León}}
  - name: corrections 60
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "no, salgo de Ávila", slots: {origin: Ávila, destination: Sevilla}}
  - name: corrections 61
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "a Sevilla no voy, voy a Málaga", slots: {destination: Málaga, origin: León}}
  - name: corrections 62
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "me confundí, era para el sábado", slots: {date: 2027-03-13}}
  - name: corrections 63
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: y a las tres de la tarde, slots: {depart: "15:00.."}}
  - name: corrections 64
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: el origen no es correcto, acts: [request]}
  - name: corrections 65
    turns:
      - {say: "de Burgos, perdón, de Bilbao a Cádiz", slots: {origin: Bilbao, destination: Cádiz}}
  - name: corrections 66
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: "no, dije Ávila", slots: {destination: Ávila}}
  - name: follow-ups 1
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y el de después?", answer: {departs: "12:40"}}
  - name: follow-ups 2
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿no hay uno más tarde?", answer: {departs: "12:40"}}
  - name: follow-ups 3
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: uno más tempranito, answer: {departs: "08:40"}}
  - name: follow-ups 4
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: y el que sigue, answer: {departs: "12:40"}}
  - name: follow-ups 5
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: ese me queda muy temprano, answer: {departs: "12:40"}}
  - name: follow-ups 6
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: el siguiente}
      - {say: "no, el de antes", answer: {departs: "10:40"}}
  - name: follow-ups 7
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿qué precio tiene?", acts: [inform], says: ["€"]}
  - name: follow-ups 8
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: cuánto me sale el pasaje, acts: [inform], says: ["€"]}
  - name: follow-ups 9
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿cuánto se demora?", says: ["2 horas"]}
  - name: follow-ups 10
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿es muy largo el viaje?", says: ["2 horas"]}
  - name: follow-ups 11
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: y a qué hora estoy en Sevilla, says: ["13:00"], slots: {origin: León, destination: Sevilla}}
  - name: follow-ups 12
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿hay que hacer trasbordo?", acts: [inform]}
  - name: follow-ups 13
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿qué tren es?", acts: [inform]}
  - name: follow-ups 14
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: cuánto tarda y cuánto cuesta, says: ["2 horas", "€"]}
  - name: follow-ups 15
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: y por la tarde, answer: {departs: "14:40"}, slots: {date: 2027-03-11}}
  - name: follow-ups 16
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y al día siguiente?", slots: {date: 2027-03-12}}
  - name: follow-ups 17
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y el último?", never_says: ["10:40"], answer: {date: 2027-03-11}}
  - name: follow-ups 18
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y más tarde qué hay?", answer: {departs: "12:40"}}
  - name: follow-ups 19
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: dígame el próximo, answer: {departs: "12:40"}}
  - name: follow-ups 20
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "no me da tiempo, otro", answer: {departs: "12:40"}}
  - name: follow-ups 21
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿alguno que salga antes?", answer: {departs: "08:40"}}
  - name: follow-ups 22
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿cuál es el segundo?", answer: {departs: "12:40"}}
  - name: follow-ups 23
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: y eso cuánto es, says: ["€"]}
  - name: follow-ups 24
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿en cuánto anda el boleto?", says: ["€"]}
  - name: follow-ups 25
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿cuántas horas de viaje son?", says: ["2 horas"]}
  - name: follow-ups 26
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿cuándo llegaría?", says: ["13:00"]}
  - name: follow-ups 27
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿a qué hora me dijo que salía?", says: ["10:40"]}
  - name: follow-ups 28
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿de qué andén sale?", acts: [inform], slots: {origin: León}}
  - name: follow-ups 29
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: es directo o tengo que cambiar, acts: [inform]}
  - name: follow-ups 30
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿puedo llevar al perro?", ended: false, slots: {origin: León, destination: Sevilla}}
  - name: follow-ups 31
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y un día antes?", slots: {date: 2027-03-10}}
  - name: follow-ups 32
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: y el siguiente cuánto cuesta, says: ["€"], answer: {departs: "12:40"}}
  - name: follow-ups 33
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y después de ese?", answer: {departs: "12:40"}}
  - name: follow-ups 34
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿tiene otro horario?", answer: {departs: "12:40"}}
  - name: follow-ups 35
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "es muy pronto, ¿hay algo más tarde?", answer: {departs: "12:40"}}
  - name: follow-ups 36
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: necesito uno anterior, answer: {departs: "08:40"}}
  - name: follow-ups 37
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y el primero del día?", answer: {departs: "06:40"}}
  - name: follow-ups 38
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: el precio por favor, says: ["€"]}
  - name: follow-ups 39
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y cuánto me va a salir?", says: ["€"]}
  - name: follow-ups 40
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿cuánto tiempo hace?", says: ["2 horas"]}
  - name: follow-ups 41
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y a qué hora llega allá?", says: ["13:00"]}
  - name: follow-ups 42
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿hace paradas o va directo?", acts: [inform]}
  - name: follow-ups 43
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿tiene cafetería?", acts: [inform]}
  - name: follow-ups 44
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y el viernes a la misma hora?", slots: {date: 2027-03-12}, answer: {departs: "10:40"}}
  - name: follow-ups 45
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: vale y el siguiente a qué hora llega, says: ["15:00"]}
  - name: follow-ups 46
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y el de las doce cuarenta?", answer: {departs: "12:40"}}
  - name: follow-ups 47
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿cuál sale luego?", answer: {departs: "12:40"}}
  - name: follow-ups 48
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: algo un poquito más temprano, answer: {departs: "08:40"}}
  - name: follow-ups 49
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y qué vale el billete?", says: ["€"]}
  - name: follow-ups 50
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿qué duración tiene?", says: ["2 horas"]}
  - name: follow-ups 51
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: hora de llegada, says: ["13:00"]}
  - name: follow-ups 52
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿tengo que cambiarme de tren?", acts: [inform]}
  - name: follow-ups 53
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "el anterior, ¿cuánto tarda?", answer: {departs: "08:40"}}
  - name: follow-ups 54
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y el último de la tarde?", never_says: ["10:40"], slots: {date: 2027-03-11}}
  - name: follow-ups 55
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y para volver ese mismo día por la noche?", slots: {origin: Sevilla, date: 2027-03-11}}
  - name: follow-ups 56
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿habrá otro después?", answer: {departs: "12:40"}}
  - name: follow-ups 57
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: el siguiente por favor, answer: {departs: "12:40"}}
  - name: follow-ups 58
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y antes?", answer: {departs: "08:40"}}
  - name: follow-ups 59
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿cuál es la tarifa?", says: ["€"]}
  - name: follow-ups 60
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿cuánto dura el recorrido?", says: ["2 horas"]}
  - name: follow-ups 61
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿llega a qué hora?", says: ["13:00"]}
  - name: follow-ups 62
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿es con transbordo?", acts: [inform]}
  - name: follow-ups 63
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: y la vuelta para el día 15, slots: {origin: Sevilla, date: 2027-03-15}}
  - name: follow-ups 64
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y pasado mañana?", slots: {date: 2027-03-12}}
  - name: the way back 1
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: y la vuelta el domingo por la tarde, slots: {origin: Sevilla, destination: León, date: 2027-03-14}}
  - name: the way back 2
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y para regresarme el lunes?", slots: {origin: Sevilla, destination: León, date: 2027-03-15}}
  - name: the way back 3
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: ahora al contrario, slots: {origin: Sevilla, destination: León}}
  - name: the way back 4
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: y de Sevilla a León a las cinco de la tarde, slots: {origin: Sevilla, destination: León, depart: "17:00.."}}
  - name: the way back 5
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: necesito también el de vuelta para el mismo día, slots: {origin: Sevilla, date: 2027-03-11}}
  - name: the way back 6
    turns:
      - {say: ida y vuelta de León a Sevilla mañana, slots: {origin: León, destination: Sevilla}}
  - name: the way back 7
    turns:
      - {say: de León a Sevilla el viernes y vuelvo el domingo, slots: {origin: León, destination: Sevilla, date: 2027-03-12}}
  - name: the way back 8
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿y qué trenes hay para volver el sábado?", slots: {origin: Sevilla, destination: León, date: 2027-03-13}}
  - name: the way back 9
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "para la vuelta, a las seis", slots: {origin: Sevilla, depart: "18:00.."}}
  - name: the way back 10
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: y de regreso al día siguiente, slots: {origin: Sevilla, date: 2027-03-12}}
  - name: the way back 11
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: y desde Sevilla a León, slots: {origin: Sevilla, destination: León}}
  - name: the way back 12
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "perfecto, ¿y el regreso para el lunes en la tarde?", slots: {origin: Sevilla, date: 2027-03-15, depart: "13:00..21:00"}}
  - name: the way back 13
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: también quiero mirar la vuelta, slots: {origin: Sevilla, destination: León}}
  - name: the way back 14
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: y volviendo el domingo a última hora, slots: {origin: Sevilla, date: 2027-03-14}}
  - name: chatter and unknown places 1
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: espera que llaman a la puerta, ended: false, slots: {destination: Sevilla, origin: unsaid}}
  - name: chatter and unknown places 2
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: niño deja eso que te vas a caer, ended: false, not_acts: [handover], slots: {destination: Sevilla, origin: León}}
  - name: chatter and unknown places 3
    turns:
      - {say: de León a Copenhague mañana, not_acts: [offer], slots: {origin: León, destination: unsaid}}
  - name: chatter and unknown places 4
    turns:
      - {say: de Lisboa a Sevilla, not_acts: [offer], slots: {origin: unsaid, destination: Sevilla}}
  - name: chatter and unknown places 5
    turns:
      - {say: quiero ir a ver a mi madre a Burgos, slots: {destination: Burgos, origin: unsaid}}
  - name: chatter and unknown places 6
    turns:
      - {say: de vilbao a sebilla, slots: {origin: Bilbao, destination: Sevilla}}
  - name: chatter and unknown places 7
    turns:
      - {say: de cadis a cordova, slots: {origin: Cádiz, destination: Córdoba}}
  - name: chatter and unknown places 8
    turns:
      - {after: "request(destination)", say: ese e uve i ele ele a, slots: {destination: Sevilla}}
  - name: chatter and unknown places 9
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: un segundito que estoy aparcando, slots: {destination: Sevilla, origin: unsaid, depart: unsaid}}
  - name: chatter and unknown places 10
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: qué calor hace hoy, ended: false, slots: {date: 2027-03-11}}
  - name: chatter and unknown places 11
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿usted es una persona o una máquina?", ended: false}
  - name: chatter and unknown places 12
    turns:
      - {say: quiero ir a Buenos Aires desde Madrid, not_acts: [offer], slots: {destination: unsaid, origin: Madrid-Chamartín}}
  - name: chatter and unknown places 13
    turns:
      - {say: de león a parís, not_acts: [offer], slots: {destination: unsaid, origin: León}}
  - name: chatter and unknown places 14
    turns:
      - {say: voy a trabajar a Burgos, slots: {destination: Burgos, origin: unsaid}}
  - name: chatter and unknown places 15
    turns:
      - {say: a Sevilla}
      - {after: "confirm(destination=Sevilla)", say: ay que se me quema la comida, slots: {destination: Sevilla, origin: unsaid}}
  - name: chatter and unknown places 16
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: Paco baja la tele que no oigo, ended: false, slots: {destination: Sevilla, origin: León}}
  - name: chatter and unknown places 18
    turns:
      - {say: de Burgos a Nueva York, not_acts: [offer], slots: {origin: Burgos, destination: unsaid}}
  - name: chatter and unknown places 19
    turns:
      - {after: "request(destination)", say: Albacete, says: [Albacete], slots: {destination: unsaid}}
  - name: chatter and unknown places 20
    turns:
      - {say: de burgo a malaga, slots: {origin: Burgos, destination: Málaga}}
  - name: chatter and unknown places 21
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: perdona es que me están hablando, ended: false, not_acts: [offer], slots: {destination: Sevilla}}
  - name: chatter and unknown places 22
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: cuéntame un chiste, ended: false, slots: {destination: Sevilla}}
  - name: chatter and unknown places 23
    turns:
      - {say: de Sevilla a Tombuctú, slots: {origin: Sevilla, destination: unsaid}}
  - name: chatter and unknown places 24
    turns:
      - {say: de leon a cebilla, slots: {destination: Sevilla}}
  - name: chatter and unknown places 25
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: espérate que voy a por un boli, ended: false, slots: {destination: Sevilla, origin: León}}
  - name: chatter and unknown places 26
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: hijo ponte los zapatos, ended: false, slots: {destination: Sevilla, origin: León}}
  - name: chatter and unknown places 27
    turns:
      - {say: desde Oporto hasta León, slots: {destination: León, origin: unsaid}}
  - name: control 1
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "nada, olvídalo, vamos a empezar desde el principio", slots: {origin: unsaid, destination: unsaid}}
  - name: control 2
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: quiero hacer otra consulta, slots: {origin: unsaid, destination: unsaid}}
  - name: control 3
    turns:
      - {say: quiero hablar con un ejecutivo, acts: [handover]}
  - name: control 4
    turns:
      - {say: "¿me comunica con alguien, por favor?", acts: [handover]}
  - name: control 5
    turns:
      - {say: no hay nadie con quien pueda hablar, acts: [handover]}
  - name: control 6
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿mande?", says: ["10:40"]}
  - name: control 7
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: perdone no le escuché bien me lo puede decir de nuevo, says: ["10:40"], slots: {origin: León}}
  - name: control 8
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: más despacio por favor, says: ["10:40"]}
  - name: control 9
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "listo, eso sería todo, muy amable", ended: true}
  - name: control 10
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: vale gracias hasta mañana, ended: true}
  - name: control 11
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: gracias}
      - {say: "no, nada más", ended: true}
  - name: control 12
    turns:
      - {say: no sé cómo va esto, says: [Puedo ayudarle]}
  - name: control 13
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: bórralo todo y empezamos otra vez, slots: {origin: unsaid}}
  - name: control 14
    turns:
      - {say: páseme con un agente de verdad, acts: [handover]}
  - name: control 15
    turns:
      - {say: prefiero que me atienda alguien, acts: [handover]}
  - name: control 16
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿cómo? no le oí", says: ["10:40"]}
  - name: control 17
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: repítemelo porfa, says: ["10:40"]}
  - name: control 18
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "pues nada, muchas gracias, hasta luego", ended: true}
  - name: control 19
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "ya está, chao", ended: true}
  - name: control 20
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: gracias}
      - {say: no gracias, ended: true}
  - name: control 21
    turns:
      - {say: "¿qué le puedo preguntar?", says: [Puedo ayudarle]}
  - name: control 22
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿podemos volver a empezar?", slots: {origin: unsaid}}
  - name: control 23
    turns:
      - {say: quiero que me pase con una operadora, acts: [handover]}
  - name: control 24
    turns:
      - {say: "esto no sirve, ponme con un humano", acts: [handover]}
  - name: control 25
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿me lo repite, por favor?", says: ["10:40"]}
  - name: control 26
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "perdón, ¿qué?", says: ["10:40"]}
  - name: control 27
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: ok muchísimas gracias eso era todo, ended: true}
  - name: control 28
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "bueno, adiós", ended: true}
  - name: control 29
    turns:
      - {say: necesito que me ayudes, not_acts: [handover], ended: false}
  - name: control 30
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "olvide todo eso, otra búsqueda", slots: {origin: unsaid}}
  - name: control 31
    turns:
      - {say: una persona por favor, acts: [handover]}
  - name: control 32
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "no entendí, otra vez", says: ["10:40"]}
  - name: control 33
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "muy bien, gracias por todo, que tenga buen día", ended: true}
  - name: control 34
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: gracias}
      - {say: "nada más, gracias", ended: true}
  - name: control 35
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: quiero comenzar de nuevo por favor, slots: {origin: unsaid}}
  - name: control 36
    turns:
      - {say: "¿puedo hablar con el encargado?", acts: [handover]}
  - name: control 37
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "¿podría repetir la información?", says: ["10:40"]}
  - name: control 38
    turns:
      - {say: de León a Sevilla mañana a las diez de la mañana, answer: {departs: "10:40"}}
      - {say: "nada más eso, gracias, chau", ended: true}
