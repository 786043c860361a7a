"""The default recogniser: Whisper on CTranslate2, guided by the dialogue state."""
