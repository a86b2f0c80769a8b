from django.urls import include, path

from frontend import admin_site

urlpatterns = [
    path("api/v1/", include("annotation.api.urls")),
    path("", include("frontend.urls")),
    path("admin/", admin_site.site.urls),
]
handler500 = "frontend.views.site.failures.server_error"
