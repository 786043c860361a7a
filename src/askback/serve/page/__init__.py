"""The web page, and the two routes that it needs beside the turns."""

from fastapi import APIRouter

from askback.serve.page import files, trying

router = APIRouter()
router.include_router(files.router)
router.include_router(trying.router)
