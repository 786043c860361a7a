# Model-labelled.
language: es
now: 2027-03-10T09:00  # a Wednesday
cases:
  - name: days 1
    turns:
      - {after: "request(date)", say: el día quince, slots: {date: 2027-03-15}}
  - name: days 2
    turns:
      - {after: "request(date)", say: el primero de abril, slots: {date: 2027-04-01}}
  - name: days 3
    turns:
      - {after: "request(date)", say: quince, slots: {date: 2027-03-15}}
  - name: days 4
    turns:
      - {after: "request(date)", say: el viernes de la semana que viene, slots: {date: 2027-03-19}}
  - name: days 5
    turns:
      - {after: "request(date)", say: de hoy en ocho, slots: {date: 2027-03-17}}
  - name: days 6
    turns:
      - {after: "request(date)", say: de mañana en ocho días, slots: {date: 2027-03-18}}
  - name: days 7
    turns:
      - {after: "request(date)", say: el 15 del 4, slots: {date: 2027-04-15}}
  - name: days 8
    turns:
      - {after: "request(date)", say: a fin de mes, slots: {date: 2027-03-31}}
  - name: days 9
    turns:
      - {after: "request(date)", say: el último día del mes, slots: {date: 2027-03-31}}
  - name: days 10
    turns:
      - {after: "request(date)", say: el primer lunes de abril, slots: {date: 2027-04-05}}
  - name: days 11
    turns:
      - {after: "request(date)", say: el cuarto domingo de abril, slots: {date: 2027-04-25}}
  - name: days 12
    turns:
      - {after: "request(date)", say: en navidad, slots: {date: 2027-12-25}}
  - name: days 13
    turns:
      - {after: "request(date)", say: abril 3, slots: {date: 2027-04-03}}
  - name: days 14
    turns:
      - {after: "request(date)", say: pasado, slots: {date: 2027-03-12}}
  - name: days 15
    turns:
      - {after: "request(date)", say: "el 1° de mayo", slots: {date: 2027-05-01}}
  - name: days 16
    turns:
      - {after: "request(date)", say: veinte y dos de marzo, slots: {date: 2027-03-22}}
  - name: days 17
    turns:
      - {after: "request(date)", say: la otra semana el martes, slots: {date: 2027-03-16}}
  - name: days 18
    turns:
      - {say: de León a Sevilla el 30 de febrero, not_acts: [offer]}
  - name: days 19
    now: 2027-12-31T10:00
    turns:
      - {after: "request(date)", say: el dos, slots: {date: 2028-01-02}}
  - name: days 20
    turns:
      - {after: "request(date)", say: "este sábado no, el siguiente", slots: {date: 2027-03-20}}
  - name: days 21
    turns:
      - {after: "request(date)", say: el lunes próximo, slots: {date: 2027-03-15}}
  - name: days 22
    turns:
      - {after: "request(date)", say: dentro de quince días, slots: {date: 2027-03-25}}
  - name: days 23
    turns:
      - {after: "request(date)", say: el treinta y uno, slots: {date: 2027-03-31}}
  - name: days 24
    turns:
      - {after: "request(date)", say: el 2 de abril de 2027, slots: {date: 2027-04-02}}
  - name: days 25
    turns:
      - {after: "request(date)", say: para el miércoles diecisiete, slots: {date: 2027-03-17}}
  - name: days 26
    turns:
      - {after: "request(date)", say: el cinco del mes que viene, slots: {date: 2027-04-05}}
  - name: days 27
    turns:
      - {after: "request(date)", say: "20/03", slots: {date: 2027-03-20}}
  - name: days 28
    turns:
      - {after: "request(date)", say: el uno de mayo, slots: {date: 2027-05-01}}
  - name: days 29
    turns:
      - {after: "request(date)", say: en una semana, slots: {date: 2027-03-17}}
  - name: days 30
    now: 2028-02-27T10:00
    turns:
      - {after: "request(date)", say: pasado mañana, slots: {date: 2028-02-29}}
  - name: days 31
    turns:
      - {after: "request(date)", say: "el jueves que viene no, hoy", slots: {date: 2027-03-10}}
  - name: days 32
    turns:
      - {after: "request(date)", say: el veintiocho de este mes, slots: {date: 2027-03-28}}
  - name: days 33
    turns:
      - {after: "request(date)", say: para el 1 de abril, slots: {date: 2027-04-01}}
  - name: days 34
    turns:
      - {after: "request(date)", say: el día de mañana, slots: {date: 2027-03-11}}
  - name: days 35
    turns:
      - {after: "request(date)", say: en tres días, slots: {date: 2027-03-13}}
  - name: days 36
    turns:
      - {after: "request(date)", say: sábado 20, slots: {date: 2027-03-20}}
  - name: days 37
    turns:
      - {after: "request(date)", say: el último viernes de marzo, slots: {date: 2027-03-26}}
  - name: days 38
    turns:
      - {after: "request(date)", say: en nochevieja, slots: {date: 2027-12-31}}
  - name: days 39
    turns:
      - {after: "request(date)", say: el martes 16 de marzo, slots: {date: 2027-03-16}}
  - name: days 40
    turns:
      - {after: "request(date)", say: de aquí a dos semanas, slots: {date: 2027-03-24}}
  - name: days 41
    turns:
      - {after: "request(date)", say: este viernes, slots: {date: 2027-03-12}}
  - name: days 42
    turns:
      - {after: "request(date)", say: el tres de enero, slots: {date: 2028-01-03}}
  - name: days 43
    turns:
      - {after: "request(date)", say: "15-03-2027", slots: {date: 2027-03-15}}
  - name: days 44
    turns:
      - {after: "request(date)", say: el domingo catorce, slots: {date: 2027-03-14}}
  - name: days 45
    turns:
      - {after: "request(date)", say: para finales de abril, slots: {date: 2027-04-30}}
  - name: days 46
    turns:
      - {after: "request(date)", say: el 7 de junio, slots: {date: 2027-06-07}}
  - name: days 47
    turns:
      - {after: "request(date)", say: "la semana que viene, el jueves", slots: {date: 2027-03-18}}
  - name: hours 1
    turns:
      - {after: "request(depart)", say: a las ocho menos cuarto de la tarde, slots: {depart: "19:45.."}}
  - name: hours 2
    turns:
      - {after: "request(depart)", say: diez para las cinco de la tarde, slots: {depart: "16:50.."}}
  - name: hours 3
    turns:
      - {after: "request(depart)", say: al cuarto para las tres, slots: {depart: "14:45.."}}
  - name: hours 4
    turns:
      - {after: "request(depart)", say: a las diecisiete treinta, slots: {depart: "17:30.."}}
  - name: hours 5
    turns:
      - {after: "request(depart)", say: como a las 4 y media, slots: {depart: "16:30.."}}
  - name: hours 6
    turns:
      - {after: "request(depart)", say: tipo seis de la tarde, slots: {depart: "18:00.."}}
  - name: hours 7
    turns:
      - {after: "request(depart)", say: "a las 5 p. m.", slots: {depart: "17:00.."}}
  - name: hours 8
    turns:
      - {after: "request(depart)", say: a las doce del día, slots: {depart: "12:00.."}}
  - name: hours 9
    turns:
      - {after: "request(depart)", say: sobre las tres y pico, slots: {depart: "15:00.."}}
  - name: hours 10
    turns:
      - {after: "request(depart)", say: entre las cuatro y las seis, slots: {depart: "16:00..18:00"}}
  - name: hours 11
    turns:
      - {after: "request(depart)", say: de cuatro a seis de la tarde, slots: {depart: "16:00..18:00"}}
  - name: hours 12
    turns:
      - {after: "request(depart)", say: después de comer, slots: {depart: "15:00..21:00"}}
  - name: hours 13
    turns:
      - {after: "request(depart)", say: a mediodía, slots: {depart: "12:00.."}}
  - name: hours 14
    turns:
      - {after: "request(depart)", say: a las cinco y tres cuartos de la tarde, slots: {depart: "17:45.."}}
  - name: hours 15
    turns:
      - {after: "request(depart)", say: luego de las 7 de la noche, slots: {depart: "19:00.."}}
  - name: hours 16
    turns:
      - {after: "request(depart)", say: "17.30h", slots: {depart: "17:30.."}}
  - name: hours 17
    turns:
      - {say: mañana temprano de León a Sevilla, slots: {date: 2027-03-11}, answer: {departs: "06:40"}}
  - name: hours 18
    turns:
      - {say: mañana por la tarde quiero ir de León a Sevilla a las siete, slots: {depart: "19:00..", date: 2027-03-11}}
  - name: hours 19
    turns:
      - {say: a las siete de León a Sevilla mañana por la tarde, slots: {depart: "19:00.."}}
  - name: hours 20
    turns:
      - {say: de León a Sevilla mañana por la tarde}
      - {say: a las ocho, slots: {depart: "20:00.."}}
  - name: hours 21
    turns:
      - {say: de León a Sevilla esta noche a las doce y media, slots: {date: 2027-03-11, depart: "00:30.."}}
  - name: hours 22
    turns:
      - {say: de León a Sevilla en media hora, slots: {depart: "09:30.."}}
  - name: hours 23
    turns:
      - {say: de León a Sevilla para llegar sobre las tres, slots: {arrive: "..15:00", depart: unsaid}}
  - name: hours 24
    turns:
      - {say: de León a Sevilla mañana saliendo después de las 8 y llegando antes de las 2, slots: {depart: "08:00..", arrive: "..14:00"}}
  - name: hours 25
    turns:
      - {say: "tengo una reunión en Sevilla a las cuatro, salgo de León", slots: {arrive: "..16:00", destination: Sevilla}}
  - name: hours 26
    turns:
      - {say: somos dos y vamos de León a Sevilla, slots: {depart: unsaid, date: unsaid}}
  - name: hours 27
    turns:
      - {say: soy Domingo y quiero ir a Sevilla, slots: {date: unsaid, destination: Sevilla}}
  - name: hours 28
    turns:
      - {say: "mi hijo Julio va a Sevilla, se me hace tarde", slots: {date: unsaid, depart: unsaid}}
  - name: hours 29
    turns:
      - {after: "request(depart)", say: a las nueve y veinticinco de la noche, slots: {depart: "21:25.."}}
  - name: hours 30
    turns:
      - {after: "request(depart)", say: a la una menos diez, slots: {depart: "12:50.."}}
  - name: hours 31
    turns:
      - {after: "request(depart)", say: a eso de las once, slots: {depart: "11:00.."}}
  - name: hours 32
    turns:
      - {after: "request(depart)", say: a las 18 horas, slots: {depart: "18:00.."}}
  - name: hours 33
    turns:
      - {after: "request(depart)", say: cuatro y cuarto, slots: {depart: "16:15.."}}
  - name: hours 34
    turns:
      - {after: "request(depart)", say: veinte para las ocho de la noche, slots: {depart: "19:40.."}}
  - name: hours 35
    turns:
      - {after: "request(depart)", say: no antes de las tres, slots: {depart: "15:00.."}}
  - name: hours 36
    turns:
      - {after: "request(depart)", say: a las siete u ocho de la tarde, slots: {depart: "19:00.."}}
  - name: hours 37
    turns:
      - {after: "request(depart)", say: a las dos del mediodía, slots: {depart: "14:00.."}}
  - name: hours 38
    turns:
      - {after: "request(depart)", say: a las quince cero cinco, slots: {depart: "15:05.."}}
  - name: hours 39
    turns:
      - {after: "request(depart)", say: de 16 a 18 h, slots: {depart: "16:00..18:00"}}
  - name: hours 40
    turns:
      - {after: "request(depart)", say: faltando un cuarto para las cuatro, slots: {depart: "15:45.."}}
  - name: hours 41
    turns:
      - {say: de León a Sevilla el viernes de madrugada, slots: {date: 2027-03-12, depart: "00:00..06:00"}}
  - name: hours 42
    turns:
      - {say: de León a Sevilla mañana a las siete}
      - {say: "no, de la tarde", slots: {depart: "19:00.."}}
  - name: hours 43
    turns:
      - {say: "de León a Sevilla mañana, quiero estar allá a más tardar a la una", slots: {arrive: "..13:00", depart: unsaid}}
  - name: hours 44
    turns:
      - {say: de León a Sevilla dentro de hora y media, slots: {depart: "10:30.."}}
  - name: hours 45
    turns:
      - {say: de León a Sevilla hoy en la noche, slots: {date: 2027-03-10, depart: "21:00..24:00"}}
  - name: hours 46
    turns:
      - {after: "request(depart)", say: a las seis y media de la mañana, slots: {depart: "06:30.."}}
  - name: hours 47
    turns:
      - {after: "request(depart)", say: a las 8 de la noche, slots: {depart: "20:00.."}}
  - name: hours 48
    turns:
      - {after: "request(depart)", say: pasadas las cinco, slots: {depart: "17:00.."}}
  - name: hours 49
    turns:
      - {after: "request(depart)", say: a las veinte cuarenta y cinco, slots: {depart: "20:45.."}}
  - name: hours 50
    turns:
      - {after: "request(depart)", say: cinco para las once, slots: {depart: "10:55.."}}
  - name: hours 51
    turns:
      - {after: "request(depart)", say: alrededor del mediodía, slots: {depart: "12:00.."}}
  - name: hours 52
    turns:
      - {after: "request(depart)", say: entre 3 y 5 de la tarde, slots: {depart: "15:00..17:00"}}
  - name: hours 54
    turns:
      - {after: "request(depart)", say: a las 7 am, slots: {depart: "07:00.."}}
  - name: hours 55
    turns:
      - {say: de León a Sevilla lo antes posible, answer: {departs: "10:40"}}
  - name: hours 56
    turns:
      - {say: el viernes por la noche de León a Sevilla sobre las ocho y media, slots: {depart: "20:30.."}}
  - name: hours 57
    turns:
      - {say: "de León a Sevilla, que llegue antes del mediodía", slots: {arrive: "..12:00"}}
  - name: hours 58
    turns:
      - {after: "request(depart)", say: a las cinco menos veinte, slots: {depart: "16:40.."}}
  - name: hours 59
    turns:
      - {after: "request(depart)", say: a la una y media, slots: {depart: "13:30.."}}
  - name: hours 60
    turns:
      - {after: "request(depart)", say: tipo 7 de la mañana, slots: {depart: "07:00.."}}
  - name: hours 61
    turns:
      - {after: "request(depart)", say: después de las 6 pm, slots: {depart: "18:00.."}}
  - name: hours 62
    turns:
      - {after: "request(depart)", say: a media tarde, slots: {depart: "16:00..19:00"}}
  - name: hours 63
    turns:
      - {after: "request(depart)", say: en diez minutos, slots: {depart: "09:10.."}}
  - name: hours 64
    turns:
      - {after: "request(arrive)", say: para las ocho de la tarde como mucho, slots: {arrive: "..20:00"}}
  - name: hours 65
    turns:
      - {say: de León a Sevilla mañana por la noche}
      - {say: a las nueve, slots: {depart: "21:00.."}}
  - name: hours 66
    turns:
      - {after: "request(depart)", say: a las diez y diez, slots: {depart: "10:10.."}}
  - name: hours 67
    turns:
      - {after: "request(depart)", say: "sobre las 19:30", slots: {depart: "19:30.."}}
  - name: hours 68
    turns:
      - {after: "request(depart)", say: a partir del mediodía, slots: {depart: "12:00.."}}
  - name: hours 69
    turns:
      - {after: "request(depart)", say: un cuarto para las seis de la tarde, slots: {depart: "17:45.."}}
  - name: hours 70
    turns:
      - {after: "request(depart)", say: a las once de la noche, slots: {depart: "23:00.."}}
  - name: hours 71
    turns:
      - {after: "request(depart)", say: dentro de tres cuartos de hora, slots: {depart: "09:45.."}}
