# Books, moves and cancels appointments. README.md says how to set up its database.
format: 1
name: Clinic
language: [en, es]

tasks:
  free:
    table: ${CLINIC_DATABASE}
    from: free_appointments
    live: true
    id: id
    words: {en: [find an appointment, see what is free], es: [buscar una cita, ver qué hay libre]}
    noun: {en: [appointment, appointments], es: [cita, citas]}
    search: [service, day, time]
    required: [service]
  book:
    function: clinic.py:book
    after: free
    words: {en: [book an appointment, book, make an appointment], es: [pedir una cita, reservar]}
    ask: [name, born, phone]
  mine:
    table: ${CLINIC_DATABASE}
    from: booked_appointments
    match: [phone, born]
    id: id
    words:
      en: [check your appointment, check my appointment, when is my appointment]
      es: [consultar su cita, consultar mi cita, cuándo es mi cita]
    noun: {en: [appointment, appointments], es: [cita, citas]}
    tell: [service, day, time]
  move:
    function: clinic.py:move
    after: [mine, free]
    words:
      en: [move an appointment, move, reschedule, change my appointment]
      es: [cambiar una cita, cambiar mi cita, aplazar]
  cancel:
    function: clinic.py:cancel
    after: mine
    words: {en: [cancel an appointment, cancel], es: [anular una cita, anular, cancelar]}

slots:
  service:
    words: {en: service, es: servicio}
    values: [doctor, nurse, dentist, physiotherapist]
    spoken:
      doctor: {es: médico}
      nurse: {es: enfermería}
      dentist: {es: dentista}
      physiotherapist: {es: fisioterapeuta}
    aliases:
      doctor: {en: GP}
      physiotherapist: {en: physio, es: fisio}
  day: {type: date}
  time: {type: time}
  name: {type: person, words: {en: [full name, name], es: [nombre completo, nombre]}}
  born: {type: past-date, words: {en: [date of birth, birthday], es: fecha de nacimiento}}
  phone:
    type: digits
    pattern: 999 999 9999
    words: {en: [phone number, number, phone], es: [número de teléfono, teléfono, número]}

reward: {max_turns: 40}
