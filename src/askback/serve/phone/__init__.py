"""Twilio's telephone calls."""

from fastapi import APIRouter

router = APIRouter()
