"""Turns as audio."""

from fastapi import APIRouter

router = APIRouter()
