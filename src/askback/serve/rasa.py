"""Rasa's REST channel."""

from fastapi import APIRouter

router = APIRouter()
